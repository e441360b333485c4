package io.nativescope.ledger;

/** Has events of its own to write with each snapshot. */
public interface SnapshotWriter {
    /** Writes what has changed, or with {@code all} everything. */
    default void write(boolean all) {}

    /** A chunk has begun, and perhaps a recording with it. */
    default void beginChunk() {}

    /** The JVM is ending, and the next snapshot is the last. */
    default void finish() {}
}
