package io.nativescope.ledger.sampling;

import io.nativescope.jit.ForceInline;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Picks the opens that get a stack: one in {@code 2^shift}, at random, so that no rhythm of calls can dodge it. */
public final class Sampler {
    static final int SKIP = -1;

    private static final int MAX_SHIFT = 20;

    /** What may be spent at each rate before the rate is halved again. */
    private static final long STEP_NANOS = 500_000;

    /** What a quiet opener can save up for a short burst. */
    private static final long MAX_CREDIT_NANOS = 10_000_000;

    private final BooleanSupplier growing;
    private final boolean budgeted;
    private final AtomicLong reserve;
    private final AtomicLong credit = new AtomicLong(MAX_CREDIT_NANOS);
    private final AtomicLong demand = new AtomicLong();
    private volatile int shift;

    /** {@code reserve} is time that all samplers share, and that is not renewed. */
    Sampler(BooleanSupplier growing, boolean budgeted, AtomicLong reserve) {
        this.reserve = reserve;
        this.growing = growing;
        this.budgeted = budgeted;
    }

    /** Returns the shift at which this open was picked, or {@link #SKIP}. */
    @ForceInline
    int draw() {
        int rate = shift;
        return rate == 0 || (ThreadLocalRandom.current().nextInt() & (1 << rate) - 1) == 0 ? rate : SKIP;
    }

    public int shift() {
        return shift;
    }

    /** The time for measuring a stack's cost, or 0 if stacks are not on a budget. */
    public long now() {
        return budgeted ? System.nanoTime() : 0;
    }

    /** Charges the time that a stack took. */
    public void spend(long nanos) {
        if (budgeted) {
            int now = shift;
            // A collection or a lost time slice in the middle of a stack walk is not the walk's cost.
            long cost = Math.min(nanos, STEP_NANOS / 2);
            demand.addAndGet(cost << now);
            if (credit.addAndGet(-cost) < 0) {
                credit.set(STEP_NANOS);
                if (reserve.get() <= 0 || reserve.addAndGet(-STEP_NANOS) < 0) {
                    shift = Math.min(now + 1, MAX_SHIFT);
                }
            }
        }
    }

    boolean isBusy() {
        return shift > 0 || demand.get() > 0;
    }

    boolean isGrowing() {
        return growing.getAsBoolean();
    }

    /** Grants the next second's time, and sets the densest rate that it would have paid for in the last second. */
    void grant(long nanos) {
        long wanted = demand.getAndSet(0);
        credit.updateAndGet(left -> Math.min(left + nanos, Math.max(nanos, MAX_CREDIT_NANOS)));
        if (shift > 0) {
            int affordable = 0;
            while (wanted >> affordable > nanos && affordable < MAX_SHIFT) {
                affordable++;
            }
            shift = affordable;
        }
    }
}
