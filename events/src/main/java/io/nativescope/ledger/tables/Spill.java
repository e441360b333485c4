package io.nativescope.ledger.tables;

import java.lang.ref.SoftReference;

/**
 * The part of a table that did not fit in {@link HandleMemory#firm}, and that the JVM may take back. Its user does the
 * locking.
 */
final class Spill<T> {
    /** What a part of a table holds. It outlives the part, so that totals stay right when that is taken back. */
    static final class Usage {
        int handles;
        int withStacks;
        long bytes;
    }

    final Usage usage;
    private final SoftReference<T> part;

    Spill(T part, Usage usage) {
        this.part = new SoftReference<>(part);
        this.usage = usage;
    }

    /** Null once the JVM has taken it back. */
    T get() {
        return part.get();
    }
}
