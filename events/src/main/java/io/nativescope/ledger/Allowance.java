package io.nativescope.ledger;

import java.util.concurrent.atomic.AtomicLong;

/** A cap on memory. The first refusal goes on record, so that a report can say what was dropped. */
final class Allowance {
    private final long limit;
    private final Coverage coverage;
    private final String subject;
    private final String consequence;
    private final AtomicLong used = new AtomicLong();
    private volatile boolean refused;

    Allowance(long limit, Coverage coverage, String subject, String consequence) {
        this.limit = limit;
        this.coverage = coverage;
        this.subject = subject;
        this.consequence = consequence;
    }

    boolean take(long bytes) {
        for (long now = used.get(); now + bytes <= limit; now = used.get()) {
            if (used.compareAndSet(now, now + bytes)) {
                return true;
            }
        }
        if (!refused) {
            refused = true;
            coverage.set(subject, Coverage.Status.DROPPED, consequence + " (raise max-memory)");
        }
        return false;
    }

    /** Takes memory for something that can be done without, and leaves half of the cap for what cannot. */
    boolean takeIfSpare(long bytes) {
        return used.get() < limit / 2 && take(bytes);
    }

    void giveBack(long bytes) {
        used.addAndGet(-bytes);
    }

    long used() {
        return used.get();
    }
}
