package io.nativescope.ledger.sampling;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;

/** Picks the calls that get a stack: one in {@code 2^shift}, at random, so that no rhythm of calls can dodge it. */
public final class StackRate {

    private static final int MAX_SHIFT = 20;

    /** What may be spent at each rate before the rate is halved again. */
    private static final long STEP_NANOS = 500_000;

    /** What a quiet opener can save up for a short burst. */
    private static final long MAX_CREDIT_NANOS = 10_000_000;

    /** An opener is busy after this many reviews over its budget. So a short run is exact, and so is the start of a leak. */
    private static final int REVIEWS_UNTIL_BUSY = 3;

    final BooleanSupplier growing;
    private final LongPredicate maySkip;
    private final boolean budgeted;
    private final AtomicLong reserve;
    private final AtomicLong credit = new AtomicLong(MAX_CREDIT_NANOS);
    private final AtomicLong demand = new AtomicLong();
    private volatile int shift;
    private volatile int busyShift;
    private int reviewsOverBudget;

    /** {@code reserve} is time that all rates share, and that is not renewed. */
    StackRate(BooleanSupplier growing, LongPredicate maySkip, boolean budgeted, AtomicLong reserve) {
        this.reserve = reserve;
        this.growing = growing;
        this.maySkip = maySkip;
        this.budgeted = budgeted;
    }

    /** True once in {@code 2^shift} times. */
    public static boolean picks(int shift) {
        return shift == 0 || (ThreadLocalRandom.current().nextInt() & (1 << shift) - 1) == 0;
    }

    /** The shift, if the calls that are not picked may go without a record, and otherwise 0. */
    int busyShift() {
        return busyShift;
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
                    busyShift = busyShift == 0 ? 0 : shift;
                }
            }
        }
    }

    boolean wantsTime() {
        return shift > 0 || demand.get() > 0;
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
        reviewsOverBudget = shift == 0 ? 0 : Math.min(reviewsOverBudget + 1, REVIEWS_UNTIL_BUSY);
        busyShift = maySkip.test(reviewsOverBudget == REVIEWS_UNTIL_BUSY ? 1L << shift : 1) ? shift : 0;
    }
}
