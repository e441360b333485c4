package io.nativescope.ledger;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * One lock's share of a {@link HandleTable}: a linear-probing map in flat arrays, so that an open allocates nothing.
 *
 * <p>The lock is a monitor because the JVM releases it even when the caller's stack overflows.
 */
final class Stripe {
    static final int UNKNOWN = -1;

    private static final int MIN_SLOTS = 4;
    private static final int SLOT_BYTES = 28;
    private static final long[] NONE = {};

    /** Names are examples for a report. Keeping one for every handle would cost more than the handles do. */
    private static final int MAX_NAMES = 64;

    // A slot is three longs. Its state is the origin above the reference count, and 0 when the slot is empty.
    private static final int ID = 0;
    private static final int STATE = 1;
    private static final int SINCE = 2;
    private static final int WIDTH = 3;

    private final Allowance memory;
    /** The number of live handles that have a stack, in all the table's stripes. */
    private final AtomicInteger sampled;

    private long[] slots = NONE;
    /** For each slot: null, a name, or a {@link Note}. */
    private Object[] notes = {};

    private final Tally late = new Tally();
    private int size;
    private int noted;
    private long opened;
    private long untracked;
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;

    Stripe(Allowance memory, AtomicInteger sampled) {
        this.memory = memory;
        this.sampled = sampled;
    }

    /** Returns false if the id is already live. */
    synchronized boolean open(long id, int origin, String name, Object owner, long bytes) {
        return add(id, origin, name, owner, bytes);
    }

    /** Apart from {@link #open}, since taking a monitor twice is slow. */
    private boolean add(long id, int origin, String name, Object owner, long bytes) {
        if (find(id) >= 0) {
            return false;
        }
        lowest = Math.min(lowest, id);
        highest = Math.max(highest, id);
        if (size >= notes.length - notes.length / 4 && !resize(Math.max(MIN_SLOTS, 2 * notes.length))) {
            untracked++;
        } else {
            int slot = place(id, (long) origin << Integer.SIZE | 1, Origin.time(origin));
            if (name != null && noted < MAX_NAMES) {
                notes[slot] = name;
                noted++;
            }
            Note note = (owner != null || bytes > 0) && Origin.isSampled(origin) ? note(slot) : null;
            if (note != null) {
                note.own(owner);
                note.size = bytes;
            }
            size++;
            countSampled(slot, +1);
        }
        opened++;
        return true;
    }

    /** Returns whether the handle is new. */
    synchronized boolean share(long id, int origin, String name, Object owner, long bytes) {
        if (add(id, origin, name, owner, bytes)) {
            return true;
        }
        retain(id);
        Note note = Origin.isSampled(origin) ? note(find(id)) : null;
        if (note != null) {
            note.sharedAt = origin;
        }
        return false;
    }

    synchronized boolean own(long id, Object owner) {
        int slot = find(id);
        Note note = slot >= 0 && Origin.isSampled(origin(slot)) ? note(slot) : null;
        if (note != null) {
            note.own(owner);
        }
        return slot >= 0;
    }

    synchronized boolean markDone(long id) {
        int slot = find(id);
        Note note = slot >= 0 && Origin.isSampled(origin(slot)) ? note(slot) : null;
        if (note != null) {
            note.done = true;
        }
        return slot >= 0;
    }

    synchronized boolean retain(long id) {
        int slot = find(id);
        if (slot >= 0 && references(slot) < Integer.MAX_VALUE) {
            slots[WIDTH * slot + STATE]++;
        }
        return slot >= 0;
    }

    /** Returns how many references are left, or {@link #UNKNOWN}. */
    synchronized int release(long id) {
        int slot = find(id);
        if (slot < 0) {
            return UNKNOWN;
        }
        if (references(slot) > 1) {
            return (int) --slots[WIDTH * slot + STATE];
        }
        if (Cleaners.isCalling() || notes[slot] instanceof Note note && note.isOrphan() && Cleaners.isOnStack()) {
            late.add(origin(slot));
        }
        vacate(slot);
        return 0;
    }

    synchronized boolean releaseUntracked(long id) {
        boolean possible = untracked > 0 && spans(id);
        untracked -= possible ? 1 : 0;
        return possible;
    }

    synchronized boolean remove(long id) {
        int slot = find(id);
        if (slot >= 0) {
            vacate(slot);
        }
        return slot >= 0;
    }

    /** For when the library may have ended handles that cannot be asked about, because their ids were not kept. */
    synchronized void forgetUntracked() {
        untracked = 0;
    }

    synchronized void clear() {
        for (int slot = 0; slot < notes.length; slot++) {
            memory.giveBack(SLOT_BYTES + (notes[slot] instanceof Note ? Note.BYTES : 0));
            countSampled(slot, -1);
        }
        slots = NONE;
        notes = new Object[0];
        size = 0;
        noted = 0;
        untracked = 0;
        lowest = Long.MAX_VALUE;
        highest = Long.MIN_VALUE;
    }

    synchronized boolean contains(long id) {
        return find(id) >= 0;
    }

    synchronized boolean spans(long id) {
        return lowest <= id && id <= highest;
    }

    synchronized boolean hasUntracked() {
        return untracked > 0;
    }

    synchronized long live() {
        return size + untracked;
    }

    synchronized long[] ids() {
        long[] ids = size == 0 ? NONE : new long[size];
        for (int slot = 0, next = 0; next < size; slot++) {
            if (isUsed(slot)) {
                ids[next++] = slots[WIDTH * slot + ID];
            }
        }
        return ids;
    }

    synchronized void count(Census census) {
        while (notes.length > MIN_SLOTS && size < notes.length / 4) {
            resize(notes.length / 2);
        }
        census.addTotals(opened, untracked);
        late.forEach(census::addLate);
        for (int slot = 0; slot < notes.length; slot++) {
            if (notes[slot] instanceof Note note) {
                // With two references left, one that was taken later is surely unmatched. The first may not be.
                int origin = references(slot) > 1 && note.sharedAt != 0 ? note.sharedAt : origin(slot);
                Census.Row row = count(census, slot, origin, note.name);
                row.addSize(1, note.size);
                row.lost += note.isOrphan() && references(slot) == 1 ? 1 : 0;
                row.forgotten += note.done ? 1 : 0;
            } else if (isUsed(slot)) {
                count(census, slot, origin(slot), (String) notes[slot]);
            }
        }
    }

    private Census.Row count(Census census, int slot, int origin, String name) {
        return census.add(Origin.siteId(origin), 1, Origin.weight(origin), slots[WIDTH * slot + SINCE], name);
    }

    private int find(long id) {
        if (size > 0) {
            for (int slot = home(id); isUsed(slot); slot = next(slot)) {
                if (slots[WIDTH * slot + ID] == id) {
                    return slot;
                }
            }
        }
        return UNKNOWN;
    }

    private int place(long id, long state, long since) {
        int slot = home(id);
        while (isUsed(slot)) {
            slot = next(slot);
        }
        slots[WIDTH * slot + ID] = id;
        slots[WIDTH * slot + STATE] = state;
        slots[WIDTH * slot + SINCE] = since;
        return slot;
    }

    /** Empties a slot and moves later entries back over it, so that no tombstones build up. */
    private void vacate(int slot) {
        int mask = notes.length - 1;
        int hole = slot;
        countSampled(slot, -1);
        if (notes[slot] instanceof Note note) {
            memory.giveBack(Note.BYTES);
            noted -= note.name == null ? 0 : 1;
        } else if (notes[slot] != null) {
            noted--;
        }
        for (int later = next(hole); isUsed(later); later = next(later)) {
            if ((later - home(slots[WIDTH * later + ID]) & mask) >= (later - hole & mask)) {
                System.arraycopy(slots, WIDTH * later, slots, WIDTH * hole, WIDTH);
                notes[hole] = notes[later];
                hole = later;
            }
        }
        slots[WIDTH * hole + STATE] = 0;
        notes[hole] = null;
        size--;
    }

    private boolean resize(int capacity) {
        long growth = (long) SLOT_BYTES * (capacity - notes.length);
        if (!memory.take(growth)) {
            return false;
        }
        long[] oldSlots = slots;
        Object[] oldNotes = notes;
        try {
            Object[] newNotes = new Object[capacity];
            slots = new long[WIDTH * capacity];
            notes = newNotes;
        } catch (OutOfMemoryError e) {
            memory.giveBack(growth);
            throw e;
        }
        for (int slot = 0, at = 0; slot < oldNotes.length; slot++, at += WIDTH) {
            if (oldSlots[at + STATE] != 0) {
                notes[place(oldSlots[at + ID], oldSlots[at + STATE], oldSlots[at + SINCE])] = oldNotes[slot];
            }
        }
        return true;
    }

    /** Returns the slot's note, which it makes if it must, or null if there is no room for one. */
    private Note note(int slot) {
        if (!(notes[slot] instanceof Note) && memory.takeIfSpare(Note.BYTES)) {
            Note note = new Note();
            note.name = (String) notes[slot];
            notes[slot] = note;
        }
        return notes[slot] instanceof Note note ? note : null;
    }

    private void countSampled(int slot, int change) {
        if (Origin.isSampled(origin(slot))) {
            sampled.addAndGet(change);
        }
    }

    private int origin(int slot) {
        return (int) (slots[WIDTH * slot + STATE] >>> Integer.SIZE);
    }

    private int references(int slot) {
        return (int) slots[WIDTH * slot + STATE];
    }

    private boolean isUsed(int slot) {
        return slots[WIDTH * slot + STATE] != 0;
    }

    private int home(long id) {
        return (int) (id * 0x9E3779B97F4A7C15L >>> Long.numberOfLeadingZeros(notes.length - 1L));
    }

    private int next(int slot) {
        return slot + 1 & notes.length - 1;
    }
}
