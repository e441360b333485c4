package io.nativescope.ledger.tables;

import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.census.Clock;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Room for one handle in front of a {@link Stripe}. Most handles have no stack and are closed within microseconds, so they
 * need no more than this: one compare-and-set to open, and one to close. Anything else that concerns such a handle first
 * moves it into the stripe, under the stripe's lock, and so does every census.
 *
 * <p>The atomic value is the handle's id. Whoever has set it to {@link #BUSY} owns the other fields.
 */
@SuppressWarnings("serial")
final class FrontSlot extends AtomicLong {
    private static final long EMPTY = 0;
    private static final long BUSY = Long.MIN_VALUE;
    private static final int MOST_COUNTED = 15;

    int origin;
    long since;
    String name;

    long opened;
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;

    /**
     * Sixteen counters of four bits, for the ids that belong to this slot and are in the stripe. An id whose counter is 0 is
     * not there. Only the holder of the stripe's lock writes it.
     */
    volatile long behind;

    /** Returns false if the handle must go to the stripe, because the slot is taken or the id may be there already. */
    @ForceInline
    boolean open(long id, int newOrigin, String newName) {
        // In this order: a handle that is moved is counted behind before its slot is emptied.
        if (get() != EMPTY || mayBeBehind(id) || !fits(id) || !compareAndSet(EMPTY, BUSY)) {
            return false;
        }
        origin = newOrigin;
        since = Clock.timeOfOpen(newOrigin);
        if (name != newName) {
            name = newName;
        }
        opened++;
        lowest = Math.min(lowest, disguised(id));
        highest = Math.max(highest, disguised(id));
        lazySet(id);
        return true;
    }

    @ForceInline
    boolean holds(long id) {
        return get() == id && fits(id);
    }

    @ForceInline
    boolean close(long id) {
        return compareAndSet(id, EMPTY);
    }

    boolean isTaken() {
        return fits(get());
    }

    /** Returns whether the caller now owns the slot, which it must then {@link #release}. */
    boolean claim(long id) {
        return holds(id) && compareAndSet(id, BUSY);
    }

    void release() {
        set(EMPTY);
    }

    @ForceInline
    boolean mayBeBehind(long id) {
        return (behind >>> counter(id) & MOST_COUNTED) != 0;
    }

    /** An address that was kept as it is after its close would make the search for lost blocks take its block for held. */
    @ForceInline
    static long disguised(long id) {
        return ~id;
    }

    /** Returns the counters with one id more or less. A counter that is full stays so, until they are all counted anew. */
    static long counted(long counters, long id, int change) {
        boolean full = (counters >>> counter(id) & MOST_COUNTED) == MOST_COUNTED;
        return full ? counters : counters + ((long) change << counter(id));
    }

    @ForceInline
    private static int counter(long id) {
        return 4 * (int) (id * 0x9E3779B97F4A7C15L >>> Long.SIZE - 4);
    }

    @ForceInline
    private static boolean fits(long id) {
        return id != EMPTY && id != BUSY;
    }
}
