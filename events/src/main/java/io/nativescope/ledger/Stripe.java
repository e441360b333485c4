package io.nativescope.ledger;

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

    /** Who last took one more reference to a handle. */
    private record Shared(int origin, String name) {}

    private final Allowance memory;
    private long[] slots = NONE;
    private Object[] notes = {};
    private int size;
    private int noted;
    private long opened;
    private long untracked;
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;

    Stripe(Allowance memory) {
        this.memory = memory;
    }

    /** Returns false if the id is already live. */
    synchronized boolean open(long id, int origin, String name) {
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
                note(slot, name);
            }
            size++;
        }
        opened++;
        return true;
    }

    /** Returns whether the handle is new. */
    synchronized boolean share(long id, int origin, String name) {
        if (!retain(id)) {
            return open(id, origin, name);
        }
        if (Origin.isSampled(origin)) {
            int slot = find(id);
            note(slot, new Shared(origin, name(slot)));
        }
        return false;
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
        memory.giveBack((long) SLOT_BYTES * notes.length);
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
        for (int slot = 0; slot < notes.length; slot++) {
            if (isUsed(slot)) {
                // With two references left, one that was taken later is surely unmatched. The first may not be.
                int origin = references(slot) > 1 && notes[slot] instanceof Shared shared
                        ? shared.origin()
                        : (int) (slots[WIDTH * slot + STATE] >>> Integer.SIZE);
                census.add(Origin.siteId(origin), 1, Origin.weight(origin), slots[WIDTH * slot + SINCE], name(slot));
            }
        }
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
        noted -= notes[slot] == null ? 0 : 1;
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

    private void note(int slot, Object note) {
        noted += notes[slot] == null ? 1 : 0;
        notes[slot] = note;
    }

    private String name(int slot) {
        return notes[slot] instanceof Shared shared ? shared.name() : (String) notes[slot];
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
