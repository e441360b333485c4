package io.nativescope.ledger.tables;

import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import java.lang.invoke.VarHandle;

/** The {@link FrontSlot}s of one table, four for each stripe. A stripe gets them when it first meets a handle with no stack. */
final class Front {
    static final int STRIPES = 64;
    static final int WAYS = 4;

    @Stable
    private final FrontSlot[] slots = new FrontSlot[STRIPES * WAYS];

    /** Neighbouring ids share a stripe, so a thread that counts ids up stays in lines that it has cached. */
    @ForceInline
    static int stripe(long id) {
        return (int) ((id >>> 6) * 0xC2B2AE3D27D4EB4FL >>> Long.numberOfLeadingZeros(STRIPES - 1L));
    }

    /** Neighbours differ in their lowest bits if they are counted, and in the next if they are addresses. */
    @ForceInline
    static int way(long id) {
        return (int) (id ^ id >>> 4) & WAYS - 1;
    }

    /** Null if the id's stripe has no slots. */
    @ForceInline
    FrontSlot slot(long id) {
        return slots[WAYS * stripe(id) + way(id)];
    }

    /** Lets threads use a stripe's slots, which must already count what is behind them. */
    void publish(int stripe, FrontSlot[] made) {
        VarHandle.releaseFence();
        System.arraycopy(made, 0, slots, WAYS * stripe, WAYS);
    }
}
