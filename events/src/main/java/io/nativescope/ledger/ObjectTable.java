package io.nativescope.ledger;

import java.lang.ref.PhantomReference;
import java.util.Arrays;

/** The live handles of one kind that are Java objects. It does not change when they die, and notices those that do. */
public final class ObjectTable implements Holdings {
    private static final int STRIPES = 16;
    private static final int ENTRY_BYTES = 88;

    /** Phantom, so that a finalizer that closes the handle still finds it. */
    private static final class Entry extends PhantomReference<Object> {
        final int hash;
        final int origin;
        final long since;
        final String name;
        final long size;
        Entry next;

        Entry(Object handle, int hash, int origin, String name, long size) {
            super(handle, null);
            this.size = size;
            this.hash = hash;
            this.origin = origin;
            this.since = Origin.time(origin);
            this.name = name;
        }
    }

    private final Kind kind;
    private final Allowance memory;
    private final CallEvents events;
    private final Chains[] stripes = new Chains[STRIPES];

    ObjectTable(Kind kind, Allowance memory, CallEvents events) {
        this.kind = kind;
        this.memory = memory;
        this.events = events;
        Arrays.setAll(stripes, i -> new Chains());
    }

    /** Enters a handle, unless it is live already: one constructor or overload has called another. */
    public void open(Object handle, Opener opener, Object label, long size) {
        int hash = System.identityHashCode(handle);
        int origin = opener.origin();
        String name = Origin.name(origin, label);
        if (stripes[hash % STRIPES].add(handle, new Entry(handle, hash / STRIPES, origin, name, size))) {
            events.opened(kind, hash, name);
        }
    }

    /** Returns whether the handle was live. */
    public boolean close(Object handle) {
        int hash = System.identityHashCode(handle);
        boolean found = stripes[hash % STRIPES].remove(handle, hash / STRIPES);
        if (found) {
            events.closed(kind, hash);
        }
        return found;
    }

    public void clear() {
        for (Chains chains : stripes) {
            chains.clear();
        }
    }

    @Override
    public long live() {
        long live = 0;
        for (Chains chains : stripes) {
            live += chains.live();
        }
        return live;
    }

    @Override
    public void count(Census census) {
        for (Chains chains : stripes) {
            chains.count(census);
        }
    }

    private final class Chains {
        private Entry[] table = new Entry[2];
        private int size;
        private long opened;

        /** Handles that died unclosed need no entry any more: how many, by origin. */
        private final Tally collected = new Tally();

        private final Tally late = new Tally();

        /** Handles for which there was no room. Closing an object twice is usual, so this may be too low. */
        private long untracked;

        private int lastUntracked;

        synchronized boolean add(Object handle, Entry entry) {
            for (Entry other = table[entry.hash & table.length - 1]; other != null; other = other.next) {
                if (other.refersTo(handle)) {
                    return false;
                }
            }
            if (size == table.length) {
                sweep();
                rehash(size > table.length / 2 ? 2 * table.length : table.length);
            }
            if (memory.take(ENTRY_BYTES)) {
                link(entry);
                size++;
            } else if (entry.hash == lastUntracked) {
                return false;
            } else {
                lastUntracked = entry.hash;
                untracked++;
            }
            opened++;
            return true;
        }

        synchronized boolean remove(Object handle, int hash) {
            Entry entry = unlink(hash & table.length - 1, handle);
            if (entry == null) {
                untracked = Math.max(0, untracked - 1);
            } else if (Cleaners.isCalling()) {
                late.add(entry.origin);
            }
            return entry != null;
        }

        synchronized void clear() {
            memory.giveBack((long) ENTRY_BYTES * size);
            table = new Entry[2];
            size = 0;
            untracked = 0;
        }

        synchronized long live() {
            return size + collected.sum() + untracked;
        }

        synchronized void count(Census census) {
            sweep();
            census.addTotals(opened, untracked);
            collected.forEach(census::addLost);
            late.forEach(census::addLate);
            for (Entry head : table) {
                for (Entry entry = head; entry != null; entry = entry.next) {
                    census.add(Origin.siteId(entry.origin), 1, Origin.weight(entry.origin), entry.since, entry.name)
                            .addSize(1, entry.size);
                }
            }
        }

        private void sweep() {
            for (int slot = 0; slot < table.length; slot++) {
                for (Entry dead = unlink(slot, null); dead != null; dead = unlink(slot, null)) {
                    collected.add(dead.origin);
                }
            }
        }

        private Entry unlink(int slot, Object handle) {
            Entry previous = null;
            for (Entry entry = table[slot]; entry != null; previous = entry, entry = entry.next) {
                if (entry.refersTo(handle)) {
                    if (previous == null) {
                        table[slot] = entry.next;
                    } else {
                        previous.next = entry.next;
                    }
                    size--;
                    memory.giveBack(ENTRY_BYTES);
                    return entry;
                }
            }
            return null;
        }

        private void rehash(int capacity) {
            Entry[] old = table;
            table = new Entry[capacity];
            for (Entry head : old) {
                for (Entry entry = head; entry != null; ) {
                    Entry next = entry.next;
                    link(entry);
                    entry = next;
                }
            }
        }

        private void link(Entry entry) {
            entry.next = table[entry.hash & table.length - 1];
            table[entry.hash & table.length - 1] = entry;
        }
    }
}
