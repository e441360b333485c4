package io.nativescope.ledger.tables;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.HandleStore;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.sites.Origin;
import java.util.Arrays;

/** The live handles of one kind that are Java objects. It keeps none of them alive, and notices those that die unclosed. */
public final class ObjectTable implements HandleStore {
    private static final int STRIPES = 16;

    private final Kind kind;
    private final HandleMemory memory;
    private final CallEvents events;
    private final ObjectStripe[] stripes = new ObjectStripe[STRIPES];

    public ObjectTable(Kind kind, HandleMemory memory, CallEvents events) {
        this.kind = kind;
        this.memory = memory;
        this.events = events;
        Arrays.setAll(stripes, i -> new ObjectStripe());
    }

    /** Enters a handle, unless it is live already: one constructor or overload has called another. */
    public void open(Object handle, Opener opener, Object label, long size) {
        int origin = opener.origin();
        if (!open(handle, origin, label, size)) {
            opener.takeBack(origin);
        }
    }

    /** Enters a handle whose {@link Origin} is known. Returns whether it is new. */
    public boolean open(Object handle, int origin, Object label, long size) {
        int hash = System.identityHashCode(handle);
        String name = Origin.name(origin, label);
        boolean isNew =
                stripes[hash % STRIPES].add(handle, new Chains.Entry(handle, hash / STRIPES, origin, name, size));
        if (isNew) {
            events.opened(kind, hash, name);
        }
        return isNew;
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
        for (ObjectStripe stripe : stripes) {
            stripe.clear();
        }
    }

    @Override
    public long live() {
        long live = 0;
        for (ObjectStripe stripe : stripes) {
            live += stripe.live();
        }
        return live;
    }

    @Override
    public void count(Census census) {
        for (ObjectStripe stripe : stripes) {
            stripe.count(census);
        }
    }

    /** One lock's share of the table. */
    private final class ObjectStripe {
        private final CountsByOrigin collected = new CountsByOrigin();
        private final CountsByOrigin late = new CountsByOrigin();
        private final Chains firm = new Chains(memory.firm, collected);
        private Spill<Chains> spill;
        private long opened;

        /** Handles for which there was no room. Closing an object twice is usual, so this may be too low. */
        private long untracked;

        private int lastUntracked;

        synchronized boolean add(Object handle, Chains.Entry entry) {
            Chains spilled = spilled();
            if (firm.contains(handle, entry.hash) || spilled != null && spilled.contains(handle, entry.hash)) {
                return false;
            }
            if (!firm.add(entry) && !(spilled != null ? spilled : makeSpill()).add(entry)) {
                if (entry.hash == lastUntracked) {
                    return false;
                }
                lastUntracked = entry.hash;
                untracked++;
            }
            opened++;
            return true;
        }

        synchronized boolean remove(Object handle, int hash) {
            Chains.Entry entry = firm.remove(handle, hash);
            Chains spilled = entry == null ? spilled() : null;
            entry = spilled == null ? entry : spilled.remove(handle, hash);
            if (entry == null) {
                untracked = Math.max(0, untracked - 1);
            } else if (Cleaners.isCalling()) {
                late.add(entry.origin);
            }
            return entry != null;
        }

        synchronized void clear() {
            Chains spilled = spilled();
            if (spilled != null) {
                spilled.clear();
            }
            firm.clear();
            spill = null;
            untracked = 0;
        }

        synchronized long live() {
            Chains spilled = spilled();
            return firm.usage.handles + (spilled == null ? 0 : spilled.usage.handles) + collected.sum() + untracked;
        }

        synchronized void count(Census census) {
            Chains spilled = spilled();
            firm.count(census);
            if (spilled != null) {
                spilled.count(census);
                spill = spilled.usage.handles == 0 ? null : spill;
            }
            census.addTotals(opened, untracked);
            collected.forEach(census::addLost);
            late.forEach(census::addLate);
        }

        private Chains makeSpill() {
            Chains spilled = new Chains(memory.soft, collected);
            spill = new Spill<>(spilled, spilled.usage);
            return spilled;
        }

        /** Null if there is no spill. The handles of one that the JVM has taken back count as untracked from here on. */
        private Chains spilled() {
            Chains spilled = spill == null ? null : spill.get();
            if (spilled == null && spill != null) {
                Spill.Usage lost = spill.usage;
                spill = null;
                untracked += lost.handles;
                memory.reclaimed(lost.bytes);
            }
            return spilled;
        }
    }
}
