package io.nativescope.ledger;

/** Milliseconds that never run backwards and are never 0, which stands for an unknown time. */
public final class Clock {
    private static final long ORIGIN = System.nanoTime();

    private Clock() {}

    public static long now() {
        return (System.nanoTime() - ORIGIN) / 1_000_000 + 1;
    }
}
