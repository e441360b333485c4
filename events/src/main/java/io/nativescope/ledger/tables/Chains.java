package io.nativescope.ledger.tables;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.sites.Origin;
import java.lang.ref.PhantomReference;

/** A hash table of objects by their identity, which keeps none of them alive. Its user does the locking. */
final class Chains {
    private static final int ENTRY_BYTES = 88;

    /** Phantom, so that a finalizer that closes the handle still finds it. */
    static final class Entry extends PhantomReference<Object> {
        final int hash;
        final int origin;
        final long since;
        final String name;
        long size;
        private Entry next;

        Entry(Object handle, int hash, int origin, String name, long size) {
            super(handle, null);
            this.size = size;
            this.hash = hash;
            this.origin = origin;
            this.since = Clock.timeOfOpen(origin);
            this.name = name;
        }
    }

    final Spill.Usage usage = new Spill.Usage();
    private final MemoryBudget memory;

    /** Takes the origins of the handles that died unclosed, which need no entry any more. */
    private final CountsByOrigin collected;

    private Entry[] table = new Entry[2];

    Chains(MemoryBudget memory, CountsByOrigin collected) {
        this.memory = memory;
        this.collected = collected;
    }

    /** Null if the handle has none. */
    Entry find(Object handle, int hash) {
        Entry entry = table[hash & table.length - 1];
        while (entry != null && !entry.refersTo(handle)) {
            entry = entry.next;
        }
        return entry;
    }

    /** Returns whether there was room. */
    boolean add(Entry entry) {
        if (usage.handles == table.length) {
            sweep();
            rehash(usage.handles > table.length / 2 ? 2 * table.length : table.length);
        }
        if (!memory.take(ENTRY_BYTES)) {
            return false;
        }
        link(entry);
        usage.handles++;
        usage.bytes += ENTRY_BYTES;
        return true;
    }

    /** Returns the handle's entry, or null if it had none. */
    Entry remove(Object handle, int hash) {
        return unlink(hash & table.length - 1, handle);
    }

    void clear() {
        memory.giveBack(usage.bytes);
        table = new Entry[2];
        usage.handles = 0;
        usage.bytes = 0;
    }

    void count(Census census) {
        sweep();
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
                collected.add(dead.origin, dead.size);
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
                usage.handles--;
                usage.bytes -= ENTRY_BYTES;
                memory.giveBack(ENTRY_BYTES);
                return entry;
            }
        }
        return null;
    }

    /** It calls nothing once it has begun to move entries, so a full stack cannot stop it halfway. */
    private void rehash(int capacity) {
        Entry[] old = table;
        table = new Entry[capacity];
        for (Entry head : old) {
            for (Entry entry = head; entry != null; ) {
                Entry next = entry.next;
                entry.next = table[entry.hash & capacity - 1];
                table[entry.hash & capacity - 1] = entry;
                entry = next;
            }
        }
    }

    private void link(Entry entry) {
        entry.next = table[entry.hash & table.length - 1];
        table[entry.hash & table.length - 1] = entry;
    }
}
