package io.nativescope.ledger.table;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sampling.StackRate;
import io.nativescope.ledger.sites.Site;
import java.lang.ref.PhantomReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The handles of one copy of a library. Two copies may give out the same ids, so each has its own space in the table.
 *
 * <p>A handle is an id and an object. For one that is a number, the object is null. For one that is an object, the id is its
 * identity hash.
 */
public final class HandleSpace {
    /** An arena with fewer allocations is taken for one that only waits for a collection. */
    private static final int LARGE_ARENA = 100;

    /** Names are examples for a report, so a site needs only a few. */
    private static final int NAMED_AT_A_SITE = 64;

    @Stable
    private final HandleTable table;

    public HandleSpace(HandleTable table) {
        this.table = table;
    }

    /**
     * Counts an open, and returns the handle's record, or null if it has none. A handle that is live stays as it is, since one
     * overload may call another. With {@code shares}, it gets one more reference.
     */
    @ForceInline
    public Handle open(long id, Object object, CallSampler opener, boolean shares) {
        Handle known = table.mayHold(id) ? reopen(id, object, opener, shares) : null;
        if (known != null) {
            return known;
        }
        int draw = opener.draw(id, shares);
        return draw == CallSampler.NO_RECORD ? null : record(id, object, opener, draw);
    }

    /** The same for a handle that has no id, and is known by its record alone. */
    public Handle open(CallSampler opener) {
        int draw = opener.draw(0, true);
        return draw == CallSampler.NO_RECORD
                ? null
                : record(ThreadLocalRandom.current().nextLong(), null, opener, draw);
    }

    @DontInline
    private Handle reopen(long id, Object object, CallSampler opener, boolean shares) {
        Handle known = null;
        synchronized (table.lock(id)) {
            for (Handle each = table.first(id); each != null; ) {
                Handle next = each.next;
                if (each.is(this, id, object) && !each.isCounted) {
                    table.unlink(each);
                } else if (each.is(this, id, object) && each.closing >= each.references) {
                    // Its id has been given out again, so the closes that have not yet returned have succeeded.
                    remove(each, false);
                } else if (each.is(this, id, object) && each.kind == opener.kind()) {
                    known = each;
                    known.references = saturated(known.references + (shares ? 1L : 0));
                }
                each = next;
            }
        }
        Site site = known != null && shares ? opener.sample() : null;
        if (site != null && site.hasStack()) {
            known.sharedAt = site;
        }
        return known;
    }

    @DontInline
    private Handle record(long id, Object object, CallSampler opener, int draw) {
        Site site = opener.siteOfOpen(draw);
        int thinning = site.thinning;
        if (!StackRate.picks(thinning)) {
            opener.skip(id, 1L << thinning);
            return null;
        }
        Handle handle = new Handle(id, opener.kind(), site);
        long weight = CallSampler.weight(draw) << thinning;
        handle.weight = saturated(weight);
        handle.stackless = saturated(site.hasStack() ? (CallSampler.standsFor(draw) << thinning) - weight : 0);
        add(handle, object);
        return handle;
    }

    /** Counts the open of a handle whose record was made earlier. */
    public void add(Handle handle, Object object) {
        handle.weight = Math.max(1, handle.weight);
        handle.since = handle.site.hasStack() ? Clock.now() : Clock.roughly();
        prepare(handle, object);
        table.makeRoom();
        synchronized (table.lock(handle.id())) {
            table.link(handle);
            table.setCounted(handle, true);
        }
        handle.kind.countOpens(1);
    }

    private void prepare(Handle handle, Object object) {
        handle.space = this;
        handle.references = 1;
        handle.isObject = object != null;
        handle.owner = object == null ? null : new PhantomReference<>(object, null);
    }

    /** Whether a record that {@link #open} has returned still needs {@link #describe}. */
    public static boolean isNew(Handle handle) {
        return handle != null && handle.detail == null;
    }

    /** Completes an open. {@code detail} is a name, something that the library's own code keeps with the record, or null. */
    public void describe(Handle handle, Object detail, long size) {
        boolean isKept = detail != null && !(detail instanceof String && handle.site.users() > NAMED_AT_A_SITE);
        handle.detail = isKept ? detail : this;
        handle.size = size;
        table.events.opened(handle, detail instanceof String name ? name : null);
    }

    /** Counts an allocation that is freed only with its arena. One record has all those of a site in an arena. */
    public void allocate(Object arena, CallSampler opener, long bytes) {
        int id = System.identityHashCode(arena);
        int draw = opener.drawStack();
        Site site = opener.siteOfOpen(draw);
        opener.kind().countOpens(1);
        table.makeRoom();
        synchronized (table.lock(id)) {
            Handle own = null;
            long allocations = 1;
            for (Handle each = table.first(id); each != null; each = each.next) {
                allocations += each.is(this, id, arena) ? each.references : 0;
                own = each.is(this, id, arena) && each.site == site ? each : own;
            }
            if (own == null) {
                own = new Handle(id, opener.kind(), site);
                prepare(own, arena);
                own.isInArena = true;
                own.references = 0;
                own.weight = 1;
                table.link(own);
                table.remember(own);
            } else if (own.isCounted) {
                table.setCounted(own, false);
            }
            own.references = saturated(own.references + 1L);
            own.stackless = saturated(own.stackless + CallSampler.standsFor(draw) - 1);
            own.size += bytes;
            if (allocations >= LARGE_ARENA) {
                table.setCounted(own, true);
            }
        }
    }

    /** Returns the record of a handle of one of these kinds, a live one before a closed one, or null. */
    public Handle find(long id, Object object, Kind[] kinds) {
        return table.mayHold(id) ? search(id, object, kinds) : null;
    }

    /** The same, but only a live one. */
    public Handle findLive(long id, Object object, Kind[] kinds) {
        Handle handle = find(id, object, kinds);
        return handle != null && handle.isCounted ? handle : null;
    }

    @DontInline
    private Handle search(long id, Object object, Kind[] kinds) {
        Handle found = null;
        synchronized (table.lock(id)) {
            for (Kind kind : kinds) {
                for (Handle each = table.first(id); each != null; each = each.next) {
                    if (each.kind == kind && each.is(this, id, object) && (found == null || each.isCounted)) {
                        found = found != null && found.isCounted ? found : each;
                    }
                }
            }
        }
        return found != null && found.references == 0 && found.detail instanceof Handle owned ? owned : found;
    }

    /** For a while, lets {@link #find} lead from an owner to its handle. It is for an object that has no field for that. */
    public void rememberOwner(Object owner, Handle owned) {
        Handle pointer = new Handle(System.identityHashCode(owner), owned.kind, owned.site);
        prepare(pointer, owner);
        pointer.references = 0;
        pointer.detail = owned;
        synchronized (table.lock(pointer.id())) {
            table.link(pointer);
            table.remember(pointer);
        }
    }

    public void retain(Handle handle) {
        synchronized (table.lock(handle.id())) {
            handle.references = saturated(handle.references + 1L);
        }
    }

    /** Counts a call that closes the handle if it succeeds, as it begins or ends. Meanwhile another thread may be given the id. */
    public void addClosing(Handle handle, int change) {
        synchronized (table.lock(handle.id())) {
            handle.closing = (byte) (handle.closing + change);
        }
    }

    /** Drops a reference, and returns whether it was the last. With {@code remembered}, {@link #find} still finds it for a while. */
    @DontInline
    public boolean release(Handle handle, boolean remembered) {
        // What the collector frees in correct use is never late.
        boolean isLate = !handle.kind.traits.collectable()
                && (Cleaners.mayBeCalling() || handle.hasLostItsOwner())
                && Cleaners.isOnStack();
        synchronized (table.lock(handle.id())) {
            if (!handle.isCounted || --handle.references > 0) {
                return false;
            }
            if (isLate) {
                table.addLate(handle);
            }
            remove(handle, remembered);
        }
        return true;
    }

    /** Counts the close of a handle that has no record. */
    public static void closeUnrecorded(Kind kind) {
        kind.calls.countClose();
        // A handle that is left to a cleaner does not stay, so no count would rise for it.
        if (Cleaners.isJdksThread() && !kind.traits.collectable()) {
            kind.recordAllForLong();
        }
    }

    /** Ends a handle that the library has ended unseen, and with it those that it stands for. */
    public void end(Handle handle, boolean remembered) {
        synchronized (table.lock(handle.id())) {
            if (handle.isCounted) {
                remove(handle, remembered);
                handle.kind.calls.adjust(1 - handle.weight);
            }
        }
    }

    private void remove(Handle handle, boolean remembered) {
        table.setCounted(handle, false);
        if (remembered) {
            table.remember(handle);
        } else {
            table.unlink(handle);
        }
        table.events.closed(handle);
    }

    /** The live records in the table's parts from {@code first} and before {@code end}. */
    public List<Handle> live(int first, int end) {
        List<Handle> found = new ArrayList<>();
        for (Handle handle : table.list(first, end)) {
            if (handle.space == this && handle.isCounted) {
                found.add(handle);
            }
        }
        return found;
    }

    public List<Handle> live() {
        return live(0, HandleTable.PARTS);
    }

    /** Forgets which handles were closed, for when their ids may have been given out again unseen. */
    public void forgetClosed() {
        for (Handle handle : table.list(0, HandleTable.PARTS)) {
            synchronized (table.lock(handle.id())) {
                if (handle.space == this && !handle.isCounted) {
                    table.unlink(handle);
                }
            }
        }
    }

    static int saturated(long value) {
        return (int) Math.min(value, Integer.MAX_VALUE);
    }
}
