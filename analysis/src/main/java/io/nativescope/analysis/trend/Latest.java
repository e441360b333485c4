package io.nativescope.analysis.trend;

/** Keeps the value with the greatest stamp, since events come in no order. */
public final class Latest<T> {
    private long stamp = Long.MIN_VALUE;
    private T value;

    public void offer(long stamp, T value) {
        if (stamp >= this.stamp) {
            this.stamp = stamp;
            this.value = value;
        }
    }

    /** Null if nothing was offered. */
    public T value() {
        return value;
    }
}
