package io.nativescope.ledger;

/**
 * The heap that tables of handles may take, in two parts. The first is held firmly. The second, larger part is held
 * through soft references, so the JVM takes it back before the application would get an {@code OutOfMemoryError}.
 */
final class HandleMemory {
    private static final String SUBJECT = "handles";

    final Allowance firm;
    final Allowance soft;
    private final long limit;
    private final Coverage coverage;
    private volatile boolean wasReclaimed;

    HandleMemory(long limit, Coverage coverage) {
        this.limit = limit;
        this.coverage = coverage;
        firm = new Allowance(limit / 4, () -> {});
        soft = new Allowance(limit - limit / 4, this::filled);
    }

    /** The JVM has cleared a soft reference to this much. Growing as large again would only cost more collections. */
    void reclaimed(long bytes) {
        soft.giveBack(bytes);
        if (!wasReclaimed) {
            wasReclaimed = true;
            soft.lowerLimit(limit / 8);
            coverage.set(
                    SUBJECT,
                    Coverage.Status.DROPPED,
                    "the heap ran short, so the ledger gave up most of its memory; those handles count only in totals");
        }
    }

    long used() {
        return firm.used() + soft.used();
    }

    private void filled() {
        if (!wasReclaimed) {
            coverage.set(
                    SUBJECT,
                    Coverage.Status.DROPPED,
                    "the ledger filled; later handles count only in totals (raise max-memory)");
        }
    }
}
