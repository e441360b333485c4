package io.nativescope.ledger.tables;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.sites.Origin;

/**
 * A linear-probing map from ids to what is known of them, in flat arrays, so that an open allocates nothing. It has a
 * cursor, which {@link #find}, {@link #add} and {@link #seek} move. Its user does the locking.
 */
final class Slots {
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

    final Spill.Usage usage = new Spill.Usage();
    private final MemoryBudget memory;
    private long[] cells = NONE;

    /** For each slot: null, a name, or a {@link Note}. */
    private Object[] notes = {};

    private int names;
    private int cursor;

    Slots(MemoryBudget memory) {
        this.memory = memory;
    }

    boolean find(long id) {
        if (usage.handles > 0) {
            for (int slot = home(id); isUsed(slot); slot = next(slot)) {
                if (cells[WIDTH * slot + ID] == id) {
                    cursor = slot;
                    return true;
                }
            }
        }
        return false;
    }

    /** Adds an id that is not there yet, and returns whether there was room. */
    boolean add(long id, int origin, String name, long since) {
        if (usage.handles >= notes.length - notes.length / 4 && !resize(Math.max(MIN_SLOTS, 2 * notes.length))) {
            return false;
        }
        cursor = place(cells, id, (long) origin << Integer.SIZE | 1, since);
        usage.handles++;
        usage.withStacks += Origin.isSampled(origin) ? 1 : 0;
        if (name != null && names < MAX_NAMES) {
            notes[cursor] = name;
            names++;
        }
        return true;
    }

    /** Moves to the first handle from a slot on, and returns the slot after it, or -1 if there is none. */
    int seek(int from) {
        for (cursor = from; cursor < notes.length; cursor++) {
            if (isUsed(cursor)) {
                return cursor + 1;
            }
        }
        return -1;
    }

    long id() {
        return cells[WIDTH * cursor + ID];
    }

    int origin() {
        return (int) (cells[WIDTH * cursor + STATE] >>> Integer.SIZE);
    }

    int references() {
        return (int) cells[WIDTH * cursor + STATE];
    }

    void addReferences(int change) {
        cells[WIDTH * cursor + STATE] += change;
    }

    long since() {
        return cells[WIDTH * cursor + SINCE];
    }

    String name() {
        return notes[cursor] instanceof Note note ? note.name : (String) notes[cursor];
    }

    /** Null if the handle has none. */
    Note note() {
        return notes[cursor] instanceof Note note ? note : null;
    }

    /** Returns the handle's note, which it makes if it must, or null if there is no room for one. */
    Note makeNote() {
        if (note() == null && memory.isHalfFree() && memory.take(Note.BYTES)) {
            usage.bytes += Note.BYTES;
            Note note = new Note();
            note.name = name();
            notes[cursor] = note;
        }
        return note();
    }

    /** Whether there is memory to spare for a note. */
    boolean hasRoomForNote() {
        return memory.isHalfFree();
    }

    /** Empties the slot and moves later entries back over it, so that no tombstones build up. */
    void remove() {
        int mask = notes.length - 1;
        int hole = cursor;
        usage.withStacks -= Origin.isSampled(origin()) ? 1 : 0;
        if (notes[hole] != null) {
            names -= name() == null ? 0 : 1;
            giveBack(note() == null ? 0 : Note.BYTES);
        }
        for (int later = next(hole); isUsed(later); later = next(later)) {
            if ((later - home(cells[WIDTH * later + ID]) & mask) >= (later - hole & mask)) {
                System.arraycopy(cells, WIDTH * later, cells, WIDTH * hole, WIDTH);
                notes[hole] = notes[later];
                hole = later;
            }
        }
        cells[WIDTH * hole + STATE] = 0;
        // An address that stayed here would make a later block at that address look reachable.
        cells[WIDTH * hole + ID] = 0;
        notes[hole] = null;
        usage.handles--;
    }

    void count(Census census) {
        for (int next = seek(0); next >= 0; next = seek(next)) {
            Note note = note();
            // With two references left, one that was taken later is surely unmatched. The first may not be.
            int origin = note != null && references() > 1 && note.sharedAt != 0 ? note.sharedAt : origin();
            Census.Row row = census.add(Origin.siteId(origin), 1, Origin.weight(origin), since(), name());
            if (note != null) {
                row.addSize(1, note.size);
                if (note.isOrphan() && references() == 1) {
                    row.markLost();
                }
                if (note.done) {
                    row.markForgotten();
                }
            }
        }
    }

    void shrink() {
        while (notes.length > MIN_SLOTS && usage.handles < notes.length / 4) {
            resize(notes.length / 2);
        }
    }

    void clear() {
        giveBack(usage.bytes);
        notes = new Object[0];
        cells = NONE;
        usage.handles = 0;
        usage.withStacks = 0;
        names = 0;
    }

    private void giveBack(long bytes) {
        memory.giveBack(bytes);
        usage.bytes -= bytes;
    }

    /** The new arrays take the place of the old only when they are whole, since the heap or the stack may run out. */
    private boolean resize(int capacity) {
        long growth = (long) SLOT_BYTES * (capacity - notes.length);
        if (growth < 0) {
            memory.giveBack(-growth);
        } else if (!memory.take(growth)) {
            return false;
        }
        usage.bytes += growth;
        try {
            Object[] newNotes = new Object[capacity];
            long[] newCells = new long[WIDTH * capacity];
            for (int slot = 0, at = 0; slot < notes.length; slot++, at += WIDTH) {
                if (isUsed(slot)) {
                    newNotes[place(newCells, cells[at + ID], cells[at + STATE], cells[at + SINCE])] = notes[slot];
                }
            }
            cells = newCells;
            notes = newNotes;
            return true;
        } catch (VirtualMachineError e) {
            giveBack(growth);
            throw e;
        }
    }

    private static int place(long[] cells, long id, long state, long since) {
        int capacity = cells.length / WIDTH;
        int slot = home(id, capacity);
        while (cells[WIDTH * slot + STATE] != 0) {
            slot = slot + 1 & capacity - 1;
        }
        cells[WIDTH * slot + ID] = id;
        cells[WIDTH * slot + STATE] = state;
        cells[WIDTH * slot + SINCE] = since;
        return slot;
    }

    private boolean isUsed(int slot) {
        return cells[WIDTH * slot + STATE] != 0;
    }

    private int home(long id) {
        return home(id, notes.length);
    }

    private static int home(long id, int capacity) {
        return (int) (id * 0x9E3779B97F4A7C15L >>> Long.numberOfLeadingZeros(capacity - 1L));
    }

    private int next(int slot) {
        return slot + 1 & notes.length - 1;
    }
}
