package io.nativescope.ledger.sampling;

import io.nativescope.terms.Mode;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;

/** Shares out the time that production mode may spend on taking stacks. */
public final class StackBudget {
    /** 0.2% of one core. */
    private static final long NANOS_A_SECOND = 2_000_000;

    /** 4% of one core, more, for the openers of kinds whose live count is rising. */
    private static final long NANOS_A_SECOND_WHILE_GROWING = 40_000_000;

    /** Lets a small program, or the start of a large one, have all its stacks. */
    private final AtomicLong reserve = new AtomicLong(200_000_000);

    private final Mode mode;
    private final List<StackRate> rates = new CopyOnWriteArrayList<>();

    public StackBudget(Mode mode) {
        this.mode = mode;
    }

    /** {@code growing} tells whether the live count of the rate's kind is rising, and {@code maySkip} is asked at each review, with its interval if it is busy and otherwise 1. */
    public StackRate rate(BooleanSupplier growing, LongPredicate maySkip) {
        StackRate rate = new StackRate(growing, maySkip, mode == Mode.PRODUCTION, reserve);
        rates.add(rate);
        return rate;
    }

    public void review() {
        int busy = 0;
        int growing = 0;
        for (StackRate rate : rates) {
            busy += rate.wantsTime() ? 1 : 0;
            growing += rate.wantsTime() && rate.growing.getAsBoolean() ? 1 : 0;
        }
        for (StackRate rate : rates) {
            long extra = rate.growing.getAsBoolean() ? NANOS_A_SECOND_WHILE_GROWING / Math.max(1, growing) : 0;
            rate.grant(NANOS_A_SECOND / Math.max(1, busy) + extra);
        }
    }
}
