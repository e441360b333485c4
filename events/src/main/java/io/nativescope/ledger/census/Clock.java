package io.nativescope.ledger.census;

/** Milliseconds that never run backwards and are never 0, which stands for an unknown time. */
public final class Clock {
    private static final long ORIGIN = System.nanoTime();

    private static volatile long lastTick = 1;
    private static volatile long tickBefore = 1;

    private Clock() {}

    public static long now() {
        return (System.nanoTime() - ORIGIN) / 1_000_000 + 1;
    }

    /** The time to within a second, for one load. */
    public static long roughly() {
        return lastTick;
    }

    /** Whether a whole tick has passed since then. An exact time and its rough one give the same answer. */
    public static boolean isLongAgo(long time) {
        return time != 0 && time < tickBefore;
    }

    public static void tick() {
        tickBefore = lastTick;
        lastTick = Math.max(now(), lastTick + 1);
    }
}
