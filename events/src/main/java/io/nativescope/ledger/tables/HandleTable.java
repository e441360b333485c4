package io.nativescope.ledger.tables;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.HandleStore;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.sites.Origin;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;

/** The live handles of one kind that are known by a number. Threads meet only when their ids share a stripe. */
public final class HandleTable implements HandleStore {
    private static final int STRIPE_BITS = 6;

    /** A table can be gone through in this many parts. */
    public static final int PARTS = 1 << STRIPE_BITS;

    private final Kind kind;
    private final CallEvents events;
    private final AtomicInteger sampled = new AtomicInteger();
    private final Stripe[] stripes = new Stripe[PARTS];

    public HandleTable(Kind kind, HandleMemory memory, CallEvents events) {
        this.kind = kind;
        this.events = events;
        Arrays.setAll(stripes, i -> new Stripe(memory, sampled));
    }

    public Kind kind() {
        return kind;
    }

    /**
     * Enters a new handle. An id that is already live stays as it is: one overload has called another.
     *
     * @param label null, a string, or a class that stands for its name
     */
    public void open(long id, Opener opener, Object label, Object owner, long size) {
        int origin = opener.origin();
        String name = Origin.name(origin, label);
        if (stripe(id).open(id, origin, name, owner, size)) {
            events.opened(kind, id, name);
        } else {
            opener.takeBack(origin);
        }
    }

    /** Enters a handle, or one more reference to it if it is live. */
    public void share(long id, Opener opener, Object label, Object owner, long size) {
        int origin = opener.origin();
        String name = Origin.name(origin, label);
        if (stripe(id).share(id, origin, name, owner, size)) {
            events.opened(kind, id, name);
        } else {
            opener.takeBack(origin);
        }
    }

    /** Adds a reference to a live handle, and returns whether there was one. */
    public boolean retain(long id) {
        return stripe(id).retain(id);
    }

    /** Names the object without which a live handle cannot be closed. Returns whether the handle was live. */
    public boolean own(long id, Object owner) {
        return stripe(id).own(id, owner);
    }

    /** Notes that the program has done its part in closing a handle. Returns whether the handle was live. */
    public boolean markDone(long id) {
        return stripe(id).markDone(id);
    }

    /**
     * Notes that a call is under way which closes the handle if it succeeds. Until {@link #endClosing}, another thread may
     * be given the same address.
     */
    public void beginClosing(long id) {
        stripe(id).beginClosing(id);
    }

    /** The call has returned or thrown. With {@code succeeded}, this is also a {@link #close}, and returns as that does. */
    public boolean endClosing(long id, boolean succeeded) {
        return released(id, stripe(id).endClosing(id, succeeded));
    }

    /** Drops a reference, and the handle with its last one. Returns whether the handle was live. */
    public boolean close(long id) {
        return released(id, stripe(id).release(id));
    }

    private boolean released(long id, int left) {
        if (left == 0) {
            events.closed(kind, id);
        }
        return left != Stripe.UNKNOWN;
    }

    /** Counts the close of an id that no table knows, if it may be one for which there was no room. */
    public boolean closeUntracked(long id) {
        return stripe(id).releaseUntracked(id);
    }

    /** Ends a handle, however many references it has. */
    public void end(long id) {
        if (stripe(id).remove(id)) {
            events.closed(kind, id);
        }
    }

    /**
     * Ends every handle that fails the test. No lock is held while the test runs. Those for which there was no room cannot
     * be tested, so the same share of them is taken to have ended.
     */
    public void keepOnly(LongPredicate alive) {
        long tested = 0;
        long kept = 0;
        for (Stripe stripe : stripes) {
            long[] ids = stripe.ids();
            tested += ids.length;
            kept += keepOnly(ids, alive);
        }
        for (Stripe stripe : stripes) {
            stripe.scaleUntracked((double) kept / Math.max(1, tested));
        }
    }

    /** Ends the handles in one of the {@link #PARTS} that fail the test. */
    public void keepOnly(int part, LongPredicate alive) {
        keepOnly(stripes[part].ids(), alive);
    }

    private int keepOnly(long[] ids, LongPredicate alive) {
        int kept = 0;
        for (long id : ids) {
            if (alive.test(id)) {
                kept++;
            } else {
                end(id);
            }
        }
        return kept;
    }

    /** Forgets every handle, and which ids have been seen. */
    public void clear() {
        for (Stripe stripe : stripes) {
            stripe.clear();
        }
    }

    /** Whether any live handle has a stack. Unless one does, {@link #own} and {@link #markDone} note nothing. */
    public boolean hasSampled() {
        return sampled.get() > 0;
    }

    public boolean contains(long id) {
        return stripe(id).contains(id);
    }

    /** Whether the id is one that was seen, or lies between two. If the library counts its ids up, it was once open. */
    public boolean spans(long id) {
        return stripe(id).spans(id);
    }

    /** Whether some live handles are missing from the table for lack of room. */
    public boolean isOverflowing() {
        for (Stripe stripe : stripes) {
            if (stripe.hasUntracked()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public long live() {
        long live = 0;
        for (Stripe stripe : stripes) {
            live += stripe.live();
        }
        return live;
    }

    @Override
    public void count(Census census) {
        for (Stripe stripe : stripes) {
            stripe.count(census);
        }
    }

    /** Neighbouring ids share a stripe, so a thread that counts ids up stays in lines that it has cached. */
    private Stripe stripe(long id) {
        return stripes[(int) ((id >>> 6) * 0xC2B2AE3D27D4EB4FL >>> Long.SIZE - STRIPE_BITS)];
    }
}
