package io.nativescope.ledger.sampling;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decides how closely the calls of one method that opens, closes or uses handles are looked at. Each function has a rate of its
 * own, so that a busy one cannot hide a rare one.
 *
 * <p>A quiet opener's handles all get a record and a stack. A busy one's get stacks on a budget. The others get a record while
 * their kind's count is not steady, and otherwise they are only counted.
 *
 * @param stackless the site of the calls whose stack is not taken
 * @param bit tells this method from its overloads, which share the rest
 */
public record CallSampler(Sites sites, Kind kind, Site stackless, StackRate rate, long bit) {
    // A draw is one of these two, or else the shift of the rate that has picked the call, with ONLY_RECORD if that
    // holds.
    public static final int NO_RECORD = -2;
    private static final int NO_STACK = -1;

    /** The calls that were not picked get no record either. */
    private static final int ONLY_RECORD = 1 << 8;

    private static final AtomicInteger MADE = new AtomicInteger();

    public CallSampler forAnOverload() {
        return new CallSampler(sites, kind, stackless, rate, 1L << MADE.getAndIncrement());
    }

    /** Draws for an open, and counts one that gets {@link #NO_RECORD}. With {@code shares}, it counts however often it is repeated. */
    @ForceInline
    public int draw(long id, boolean shares) {
        int shift = rate.busyShift();
        if (shift > 0 && kind.isSteady()) {
            return kind.calls.picks(shift, id, shares ? 0 : bit) ? shift | ONLY_RECORD : NO_RECORD;
        }
        return drawRecorded(id, shares);
    }

    @DontInline
    private int drawRecorded(long id, boolean shares) {
        return !shares && kind.calls.isRepeat(id, bit) ? NO_RECORD : drawStack();
    }

    /** Draws for a call that gets a record in any case. */
    public int drawStack() {
        int shift = rate.shift();
        return StackRate.picks(shift) ? shift : NO_STACK;
    }

    /** Counts an open for which there is no room, as is so for all but one in {@code interval}. */
    public void skip(long id, long interval) {
        kind.calls.markUsed(interval);
        kind.calls.countOpen(id, bit);
    }

    /** How many opens the record of a draw stands for, itself included, of which the others have no record. */
    public static long weight(int draw) {
        return draw >= ONLY_RECORD ? standsFor(draw) : 1;
    }

    /** How many opens the stack of a draw stands for, itself included. */
    public static long standsFor(int draw) {
        return draw == NO_STACK ? 1 : 1L << (draw & ONLY_RECORD - 1);
    }

    /** Returns the site of an open with this draw, and counts it there. */
    public Site siteOfOpen(int draw) {
        Site site = siteOf(draw);
        if (site.hasStack()) {
            site.countOpens(standsFor(draw));
        }
        return site;
    }

    /** Returns the caller's site, which has a stack if the budget allows. */
    @DontInline
    public Site sample() {
        return siteOf(drawStack());
    }

    private Site siteOf(int draw) {
        if (draw == NO_STACK) {
            return stackless;
        }
        long start = rate.now();
        Site site = site();
        rate.spend(rate.now() - start);
        return site;
    }

    /** Returns the caller's site whatever the budget, for a call that is rare and wrong. */
    public Site site() {
        return sites.here(stackless);
    }

    /** The same for another thread's stack. */
    public Site site(StackTraceElement[] stack) {
        return sites.of(stack, stackless);
    }
}
