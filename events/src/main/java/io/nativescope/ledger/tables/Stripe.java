package io.nativescope.ledger.tables;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.sites.Origin;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One lock's share of a {@link HandleTable}.
 *
 * <p>The lock is a monitor because the JVM releases it even when the caller's stack overflows.
 */
final class Stripe {
    static final int UNKNOWN = -1;

    private final HandleMemory memory;

    /** The number of live handles that have a stack, in all the table's stripes. */
    private final AtomicInteger sampled;

    private final Slots firm;
    private Spill<Slots> spill;

    private final StripeFront front;

    private final CountsByOrigin late = new CountsByOrigin();
    private long opened;
    private long untracked;

    /** The latest id for which there was no room, or 0 if it has been closed. */
    private long lastUntracked;

    /** Null until a close with {@code fails=} is called. */
    private ClosesUnderWay closing;

    // The range of the ids that have been seen, as FrontSlot.disguised gives them.
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;

    Stripe(HandleMemory memory, AtomicInteger sampled, Front front, int index) {
        this.front = new StripeFront(front, index);
        this.memory = memory;
        this.sampled = sampled;
        firm = new Slots(memory.firm);
    }

    /** Returns false if the id is already live. */
    synchronized boolean open(long id, int origin, String name, Object owner, long bytes) {
        Slots at = find(id);
        return at == null ? add(id, origin, name, owner, bytes) : reuse(at, origin, name, owner, bytes);
    }

    /** Returns whether the handle is new. */
    synchronized boolean share(long id, int origin, String name, Object owner, long bytes) {
        Slots at = find(id);
        if (at == null) {
            return add(id, origin, name, owner, bytes);
        }
        if (reuse(at, origin, name, owner, bytes)) {
            return true;
        }
        retain(at);
        Note note = Origin.isSampled(origin) ? at.makeNote() : null;
        if (note != null) {
            note.sharedAt = origin;
        }
        return false;
    }

    synchronized boolean own(long id, Object owner) {
        Slots at = find(id);
        Note note = noteIfSampled(at);
        if (note != null) {
            note.own(owner);
        }
        return at != null;
    }

    synchronized boolean markDone(long id) {
        Slots at = find(id);
        Note note = noteIfSampled(at);
        if (note != null) {
            note.done = true;
        }
        return at != null;
    }

    synchronized boolean retain(long id) {
        Slots at = find(id);
        if (at != null) {
            retain(at);
        }
        return at != null;
    }

    /** Returns how many references are left, or {@link #UNKNOWN}. */
    synchronized int release(long id) {
        Slots at = find(id);
        if (at == null) {
            return UNKNOWN;
        }
        if (at.references() > 1) {
            at.addReferences(-1);
            return at.references();
        }
        Note note = at.note();
        if (Cleaners.isCalling() || note != null && note.isOrphan() && Cleaners.isOnStack()) {
            late.add(at.origin(), note == null ? 0 : note.size);
        }
        remove(at);
        return 0;
    }

    synchronized void beginClosing(long id) {
        closing = closing == null ? new ClosesUnderWay() : closing;
        closing.add(id);
        // A close that is under way is known only here, so the id must not be in front.
        find(id);
    }

    synchronized int endClosing(long id, boolean succeeded) {
        if (closing != null) {
            closing.remove(id);
        }
        return succeeded ? release(id) : UNKNOWN;
    }

    synchronized boolean releaseUntracked(long id) {
        lastUntracked = id == lastUntracked ? 0 : lastUntracked;
        boolean possible = untracked > 0 && spans(id);
        untracked -= possible ? 1 : 0;
        return possible;
    }

    synchronized boolean remove(long id) {
        Slots at = find(id);
        if (at != null) {
            remove(at);
        }
        return at != null;
    }

    /** For when the library may have ended handles that cannot be asked about, because their ids were not kept. */
    synchronized void scaleUntracked(double share) {
        untracked = Math.round(untracked * share);
    }

    synchronized void clear() {
        moveAllIn();

        for (Slots part : parts()) {
            sampled.addAndGet(-part.usage.withStacks);
            part.clear();
        }
        front.clear();
        spill = null;
        untracked = 0;
        closing = null;
        lastUntracked = 0;
        lowest = Long.MAX_VALUE;
        highest = Long.MIN_VALUE;
    }

    synchronized int references(long id) {
        Slots at = find(id);
        return at == null ? 0 : at.references();
    }

    synchronized boolean spans(long id) {
        return front.spans(FrontSlot.disguised(id), lowest, highest);
    }

    synchronized boolean hasUntracked() {
        spilled();
        return untracked > 0;
    }

    synchronized long live() {
        Slots spilled = spilled();
        return front.live() + firm.usage.handles + (spilled == null ? 0 : spilled.usage.handles) + untracked;
    }

    synchronized long[] ids() {
        moveAllIn();
        List<Slots> parts = parts();
        long[] ids = new long[firm.usage.handles + (spill == null ? 0 : spill.usage.handles)];
        int count = 0;
        for (Slots part : parts) {
            for (int next = part.seek(0); next >= 0; next = part.seek(next)) {
                ids[count++] = part.id();
            }
        }
        return ids;
    }

    synchronized void count(Census census) {
        moveAllIn();
        for (Slots part : parts()) {
            part.shrink();
            part.count(census);
            if (part != firm && part.usage.handles == 0) {
                part.clear();
                spill = null;
            }
        }
        front.count(census, parts(), untracked > 0);
        census.addTotals(opened, untracked);
        late.forEach(census::addLate);
    }

    /**
     * An id that is given out while all its references are being closed is a new handle, and those closes have succeeded.
     * It takes their references over, so that it is still live when they return.
     */
    private boolean reuse(Slots at, int origin, String name, Object owner, long bytes) {
        long id = at.id();
        int references = at.references();
        if (closing == null || closing.count(id) < references) {
            return false;
        }
        remove(at);
        add(id, origin, name, owner, bytes);
        Slots added = find(id);
        if (added != null) {
            added.addReferences(references);
        }
        return true;
    }

    /** Returns false for the second opening of an id for which there is no room: one overload has called another. */
    private boolean add(long id, int origin, String name, Object owner, long bytes) {
        lowest = Math.min(lowest, FrontSlot.disguised(id));
        highest = Math.max(highest, FrontSlot.disguised(id));
        if (front.slot(id) == null && !Origin.isSampled(origin)) {
            front.make(parts(), untracked > 0);
        }
        Slots at = place(id, origin, name, Clock.timeOfOpen(origin));
        if (at == null && id == lastUntracked && id != 0) {
            return false;
        }
        opened++;
        if (at == null) {
            lastUntracked = id;
            untracked++;
        } else if (Origin.isSampled(origin)) {
            sampled.incrementAndGet();
            Note note = owner != null || bytes > 0 ? at.makeNote() : null;
            if (note != null) {
                note.own(owner);
                note.size = bytes;
            }
        }
        return true;
    }

    /** Returns the part that had room, with its cursor at the new handle, or null. */
    private Slots place(long id, int origin, String name, long since) {
        // A handle with a stack may come to need a note.
        Slots at = Origin.isSampled(origin) && !firm.hasRoomForNote() ? makeSpill() : firm;
        if (!at.add(id, origin, name, since)) {
            at = at == firm ? makeSpill() : firm;
            at = at.add(id, origin, name, since) ? at : null;
        }
        // One for which there was no room counts too, since it may be opened again by an outer overload.
        front.countBehind(id, +1);
        return at;
    }

    private void moveAllIn() {
        for (FrontSlot slot : front.slots()) {
            moveIn(slot, slot.get());
        }
    }

    private void moveIn(FrontSlot slot, long id) {
        if (slot != null && slot.claim(id)) {
            try {
                // Two threads may have shared a new id at the same moment, one of them in front.
                Slots known = findBehind(id);
                if (known != null) {
                    retain(known);
                } else if (place(id, slot.origin, slot.name, slot.since) == null) {
                    lastUntracked = id;
                    untracked++;
                }
            } finally {
                slot.release();
            }
        }
    }

    private static void retain(Slots at) {
        at.addReferences(at.references() < Integer.MAX_VALUE ? 1 : 0);
    }

    private void remove(Slots at) {
        if (Origin.isSampled(at.origin())) {
            sampled.decrementAndGet();
        }
        front.countBehind(at.id(), -1);
        at.remove();
    }

    private static Note noteIfSampled(Slots at) {
        return at != null && Origin.isSampled(at.origin()) ? at.makeNote() : null;
    }

    /** Returns the part that has the id, with its cursor there, or null. */
    private Slots find(long id) {
        moveIn(front.slot(id), id);
        return findBehind(id);
    }

    private Slots findBehind(long id) {
        if (firm.find(id)) {
            return firm;
        }
        Slots spilled = spilled();
        return spilled != null && spilled.find(id) ? spilled : null;
    }

    private List<Slots> parts() {
        Slots spilled = spilled();
        return spilled == null ? List.of(firm) : List.of(firm, spilled);
    }

    private Slots makeSpill() {
        Slots spilled = spilled();
        if (spilled == null) {
            spilled = new Slots(memory.soft);
            spill = new Spill<>(spilled, spilled.usage);
        }
        return spilled;
    }

    /** Null if there is no spill. The handles of one that the JVM has taken back count as untracked from here on. */
    private Slots spilled() {
        Slots spilled = spill == null ? null : spill.get();
        if (spilled == null && spill != null) {
            Spill.Usage lost = spill.usage;
            spill = null;
            untracked += lost.handles;
            sampled.addAndGet(-lost.withStacks);
            memory.reclaimed(lost.bytes);
        }
        return spilled;
    }
}
