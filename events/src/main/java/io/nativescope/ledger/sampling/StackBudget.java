package io.nativescope.ledger.sampling;

import io.nativescope.terms.Mode;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Shares out the time that production mode may spend on taking stacks. */
public final class StackBudget {
    /** 0.2% of one core. */
    private static final long NANOS_A_SECOND = 2_000_000;

    /** 4% of one core, more, for the openers of kinds whose live count is rising. */
    private static final long NANOS_A_SECOND_WHILE_GROWING = 40_000_000;

    /** Lets a small program, or the start of a large one, have all its stacks. */
    private final AtomicLong reserve = new AtomicLong(200_000_000);

    private final Mode mode;
    private final List<Sampler> samplers = new CopyOnWriteArrayList<>();

    public StackBudget(Mode mode) {
        this.mode = mode;
    }

    /** {@code growing} tells whether the live count of the sampler's kind is rising. */
    public Sampler sampler(BooleanSupplier growing) {
        Sampler sampler = new Sampler(growing, mode == Mode.PRODUCTION, reserve);
        samplers.add(sampler);
        return sampler;
    }

    public void review() {
        int busy = 0;
        int growing = 0;
        for (Sampler sampler : samplers) {
            busy += sampler.isBusy() ? 1 : 0;
            growing += sampler.isBusy() && sampler.isGrowing() ? 1 : 0;
        }
        for (Sampler sampler : samplers) {
            long extra = sampler.isGrowing() ? NANOS_A_SECOND_WHILE_GROWING / Math.max(1, growing) : 0;
            sampler.grant(NANOS_A_SECOND / Math.max(1, busy) + extra);
        }
    }
}
