package io.nativescope.ledger.tables;

import java.util.concurrent.atomic.AtomicLong;

/** A cap on memory. */
public final class MemoryBudget {
    private final Runnable onFirstRefusal;
    private final AtomicLong used = new AtomicLong();
    private volatile long limit;
    private volatile boolean refused;

    public MemoryBudget(long limit, Runnable onFirstRefusal) {
        this.limit = limit;
        this.onFirstRefusal = onFirstRefusal;
    }

    public boolean take(long bytes) {
        for (long now = used.get(); now + bytes <= limit; now = used.get()) {
            if (used.compareAndSet(now, now + bytes)) {
                return true;
            }
        }
        if (!refused) {
            refused = true;
            onFirstRefusal.run();
        }
        return false;
    }

    /** Whether at least half of the cap is free, so that some may go to what can be done without. */
    boolean isHalfFree() {
        return used.get() < limit / 2;
    }

    void giveBack(long bytes) {
        used.addAndGet(-bytes);
    }

    void lowerLimit(long bytes) {
        limit = bytes;
    }

    public long used() {
        return used.get();
    }
}
