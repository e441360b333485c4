package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.event.Window;
import java.time.Instant;

/** When a JVM was recorded, and which of its events came by the end of the window. */
final class Lifetime {
    private static final String ALLOCATION_SAMPLE = "jdk.ObjectAllocationSample";

    private final Window window;
    private long start = Long.MAX_VALUE;
    private long end;
    private boolean wentOn;

    Lifetime(Window window) {
        this.window = window;
    }

    /** Notes the event's time, and returns whether the event counts. */
    boolean takes(Event event) {
        if (event.type().equals(ALLOCATION_SAMPLE)) {
            // Reading the time of millions of samples would take long, and the other events give the same span.
            return !window.hasEnd() || event.time() <= window.to();
        }
        if (event.type().equals(AgentEvents.FATE)) {
            return !wentOn;
        }
        // A crash log's time is that of its file, which a copy changes. The recording knows better when the JVM ended.
        boolean isLog = event.type().equals(AgentEvents.CRASH);
        long time = event.time();
        if (time > window.to()) {
            wentOn |= !isLog;
            return !wentOn && start <= end;
        }
        start = Math.min(start, time);
        end = Math.max(end, time);
        return true;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    /** Whether it was still running when the window ended. */
    boolean wentOn() {
        return wentOn;
    }

    /** Whether it ran at some time in the window. */
    boolean meetsWindow(Ending ending) {
        return window.equals(Window.ALL) || start <= end && (end >= window.from() || ending.equals(Ending.RUNNING));
    }

    /** Where the part that lies in the window begins. A damaged file may have given no event with a time. */
    Instant startInWindow() {
        return Instant.ofEpochMilli(Math.min(Math.max(start, window.from()), end));
    }
}
