package io.nativescope.recording;

import io.nativescope.events.ArrayPinEvent;
import io.nativescope.isolation.JdkInternals;
import java.lang.reflect.Field;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives a critical section's event a duration that was measured before the event was made. JFR has no API for that, but it keeps the times
 * in fields that it adds to the event's own class.
 */
public final class EventTiming {
    private final Field startTime = field("startTime");
    private final Field duration = field("duration");
    private volatile double ticksPerNano;

    private static Field field(String name) {
        Field field = JdkInternals.reflect(() -> new ArrayPinEvent().getClass().getDeclaredField(name));
        field.setAccessible(true);
        return field;
    }

    /** Makes an event that ends now, and began {@code nanos} ago. */
    public ArrayPinEvent lasting(long nanos) {
        ArrayPinEvent event = new ArrayPinEvent();
        event.begin();
        long ticks = Math.max(1, (long) (nanos * ticksPerNano));
        try {
            startTime.setLong(event, startTime.getLong(event) - ticks);
            duration.setLong(event, ticks);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        return event;
    }

    /** Returns a duration, up to {@code most}, below which the recordings' settings want no event. */
    public long threshold(long most) {
        long wanted = most;
        while (wanted > 0 && ticksPerNano > 0 && lasting(wanted - 1).shouldCommit()) {
            wanted /= 10;
        }
        return wanted;
    }

    /** Compares JFR's clock with the JVM's, which takes 5 ms once. An event has no time while nothing records. */
    public void calibrate() {
        long[] first = ticksPerNano == 0 ? sample() : null;
        if (first != null && first[1] != 0) {
            LockSupport.parkNanos(5_000_000);
            long[] second = sample();
            ticksPerNano = Math.max(0, (double) (second[1] - first[1]) / (second[0] - first[0]));
        }
    }

    /** Reads both clocks at nearly one moment. */
    private long[] sample() {
        long[] best = {0, 0, Long.MAX_VALUE};
        for (int tries = 0; tries < 8; tries++) {
            ArrayPinEvent event = new ArrayPinEvent();
            long before = System.nanoTime();
            event.begin();
            long gap = System.nanoTime() - before;
            long ticks = (long) JdkInternals.reflect(() -> startTime.get(event));
            best = gap < best[2] ? new long[] {before, ticks, gap} : best;
        }
        return best;
    }
}
