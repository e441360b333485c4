package io.nativescope.ledger.tables;

import java.util.function.Consumer;

/**
 * The heap that tables of handles may take, in two parts. The first is held firmly. The second, larger part is held
 * through soft references, so the JVM takes it back before the application would get an {@code OutOfMemoryError}.
 */
public final class HandleMemory {

    final MemoryBudget firm;
    final MemoryBudget soft;
    private final long limit;
    private final Consumer<String> onDrop;
    private volatile boolean wasReclaimed;

    /** {@code onDrop} is told why some handles are no longer tracked one by one. */
    public HandleMemory(long limit, Consumer<String> onDrop) {
        this.limit = limit;
        this.onDrop = onDrop;
        firm = new MemoryBudget(limit / 4, () -> {});
        soft = new MemoryBudget(limit - limit / 4, this::filled);
    }

    /** The JVM has cleared a soft reference to this much. Growing as large again would only cost more collections. */
    void reclaimed(long bytes) {
        soft.giveBack(bytes);
        if (!wasReclaimed) {
            wasReclaimed = true;
            soft.lowerLimit(limit / 8);
            onDrop.accept(
                    "the heap ran short, so the ledger gave up most of its memory; those handles count only in totals");
        }
    }

    /** Takes memory for handles that are kept outside the tables, and returns whether the cap allowed it. */
    public boolean take(long bytes) {
        return soft.take(bytes);
    }

    public void giveBack(long bytes) {
        soft.giveBack(bytes);
    }

    public long used() {
        return firm.used() + soft.used();
    }

    private void filled() {
        if (!wasReclaimed) {
            onDrop.accept("the ledger filled; later handles count only in totals (raise max-memory)");
        }
    }
}
