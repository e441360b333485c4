package io.nativescope.ledger.tables;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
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

    /** A table can be gone through in this many parts. */
    public static final int PARTS = Front.STRIPES;

    private final Kind kind;

    @Stable
    private final CallEvents events;

    @Stable
    private final AtomicInteger sampled = new AtomicInteger();

    @Stable
    private final Front front = new Front();

    private final Stripe[] stripes = new Stripe[PARTS];

    public HandleTable(Kind kind, HandleMemory memory, CallEvents events) {
        this.kind = kind;
        this.events = events;
        Arrays.setAll(stripes, i -> new Stripe(memory, sampled, front, i));
    }

    /** Initialises the classes that only a busy program comes to need. */
    public static void initialiseClasses() {
        new FrontSlot().open(1, 0, null);
        new Resident(HandleTable.class).open(0, 0);
        new Front().publish(0, new FrontSlot[Front.WAYS]);
    }

    public Kind kind() {
        return kind;
    }

    /**
     * Enters a new handle, and returns its {@link Origin}. An id that is already live stays as it is: one overload has called another.
     *
     * @param label null, a string, or a class that stands for its name
     */
    @ForceInline
    public int open(long id, Opener opener, Object label, Object owner, long size) {
        int origin = opener.origin();
        if (!openInFront(id, origin, label, false)) {
            openInStripe(id, opener, origin, label, owner, size, false);
        }
        return origin;
    }

    /** As {@link #open}, but a live handle gets one more reference. */
    @ForceInline
    public int share(long id, Opener opener, Object label, Object owner, long size) {
        int origin = opener.origin();
        if (!openInFront(id, origin, label, true)) {
            openInStripe(id, opener, origin, label, owner, size, true);
        }
        return origin;
    }

    @ForceInline
    private boolean openInFront(long id, int origin, Object label, boolean shares) {
        FrontSlot slot = front.slot(id);
        if (slot == null || Origin.isSampled(origin)) {
            return false;
        }
        String name = Origin.name(origin, label);
        if (slot.open(id, origin, name)) {
            events.opened(kind, id, name);
            return true;
        }
        return !shares && slot.holds(id);
    }

    @DontInline
    private void openInStripe(
            long id, Opener opener, int origin, Object label, Object owner, long size, boolean shares) {
        String name = Origin.name(origin, label);
        if (shares
                ? stripe(id).share(id, origin, name, owner, size)
                : stripe(id).open(id, origin, name, owner, size)) {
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
        return isInFront(id) || stripe(id).own(id, owner);
    }

    /** Notes that the program has done its part in closing a handle. Returns whether the handle was live. */
    public boolean markDone(long id) {
        return isInFront(id) || stripe(id).markDone(id);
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
        return closeInFront(id) || release(id) >= 0;
    }

    /** Drops a reference under the lock. Returns how many are left, or -1 if the handle was not live. */
    public int release(long id) {
        int left = stripe(id).release(id);
        released(id, left);
        return left;
    }

    /** 0 if the handle is not live. */
    public int references(long id) {
        return stripe(id).references(id);
    }

    /** As {@link #close}, but it looks only where that needs no lock. So it may return false for a live handle. */
    @ForceInline
    public boolean closeInFront(long id) {
        FrontSlot slot = front.slot(id);
        boolean closed = slot != null && slot.holds(id) && !Cleaners.mayBeCalling() && slot.close(id);
        if (closed) {
            events.closed(kind, id);
        }
        return closed;
    }

    private boolean isInFront(long id) {
        FrontSlot slot = front.slot(id);
        return slot != null && slot.holds(id);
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
        return references(id) > 0;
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

    private Stripe stripe(long id) {
        return stripes[Front.stripe(id)];
    }
}
