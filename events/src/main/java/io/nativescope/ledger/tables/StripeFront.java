package io.nativescope.ledger.tables;

import io.nativescope.ledger.census.Census;
import java.util.List;

/** One stripe's own view of its {@link FrontSlot}s. It has none until it meets a handle with no stack. The stripe's lock guards it. */
final class StripeFront {
    private static final FrontSlot[] NONE = {};

    private final Front front;
    private final int stripe;
    private FrontSlot[] slots = NONE;

    StripeFront(Front front, int stripe) {
        this.front = front;
        this.stripe = stripe;
    }

    FrontSlot[] slots() {
        return slots;
    }

    /** Null if there are no slots. */
    FrontSlot slot(long id) {
        return slots == NONE ? null : slots[Front.way(id)];
    }

    /** Makes the slots. With {@code incomplete}, some live handles are in none of the parts. */
    void make(List<Slots> parts, boolean incomplete) {
        FrontSlot[] made = new FrontSlot[Front.WAYS];
        for (int way = 0; way < made.length; way++) {
            made[way] = new FrontSlot();
        }
        countBehind(made, parts, incomplete);
        slots = made;
        front.publish(stripe, made);
    }

    void countBehind(long id, int change) {
        FrontSlot slot = slot(id);
        if (slot != null) {
            slot.behind = FrontSlot.counted(slot.behind, id, change);
        }
    }

    /** Adds the slots' opens to a census, and counts anew what is behind them. */
    void count(Census census, List<Slots> parts, boolean incomplete) {
        countBehind(slots, parts, incomplete);
        for (FrontSlot slot : slots) {
            census.addTotals(slot.opened, 0);
        }
    }

    int live() {
        int live = 0;
        for (FrontSlot slot : slots) {
            live += slot.isTaken() ? 1 : 0;
        }
        return live;
    }

    /** Whether a disguised id lies among those that the slots have seen, taken together with the stripe's own range. */
    boolean spans(long id, long lowest, long highest) {
        boolean above = lowest <= id;
        boolean below = id <= highest;
        for (FrontSlot slot : slots) {
            above |= slot.lowest <= id;
            below |= id <= slot.highest;
        }
        return above && below;
    }

    /** For when the stripe has become empty. */
    void clear() {
        for (FrontSlot slot : slots) {
            slot.behind = 0;
            slot.lowest = Long.MAX_VALUE;
            slot.highest = Long.MIN_VALUE;
        }
    }

    private static void countBehind(FrontSlot[] slots, List<Slots> parts, boolean incomplete) {
        long[] counters = new long[Front.WAYS];
        for (Slots part : parts) {
            for (int next = part.seek(0); next >= 0 && slots != NONE; next = part.seek(next)) {
                counters[Front.way(part.id())] = FrontSlot.counted(counters[Front.way(part.id())], part.id(), +1);
            }
        }
        for (int way = 0; way < slots.length; way++) {
            slots[way].behind = incomplete ? -1 : counters[way];
        }
    }
}
