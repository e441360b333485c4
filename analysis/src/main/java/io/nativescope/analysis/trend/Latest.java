package io.nativescope.analysis;

/** Keeps the value with the greatest stamp, since events come in no order. */
final class Latest<T> {
    private long stamp = Long.MIN_VALUE;
    private T value;

    void offer(long stamp, T value) {
        if (stamp >= this.stamp) {
            this.stamp = stamp;
            this.value = value;
        }
    }

    /** Null if nothing was offered. */
    T value() {
        return value;
    }
}
