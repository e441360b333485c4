package io.nativescope.ledger.tables;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.HandleStore;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.sites.Origin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The live handles of one kind that are Java objects. It keeps none of them alive, and notices those that die unclosed. */
public final class ObjectTable implements HandleStore {
    private static final int STRIPES = 16;
    private static final int RESIDENTS = 1024;

    private final Kind kind;
    private final HandleMemory memory;

    @Stable
    private final CallEvents events;
    /** By an object's hash. Each place belongs to one stripe, under whose lock it is filled. */
    private final Resident[] residents = new Resident[RESIDENTS];

    private final ObjectStripe[] stripes = new ObjectStripe[STRIPES];

    public ObjectTable(Kind kind, HandleMemory memory, CallEvents events) {
        this.kind = kind;
        this.memory = memory;
        this.events = events;
        Arrays.setAll(stripes, i -> new ObjectStripe(i));
    }

    /**
     * Enters a handle, unless it is live already: one constructor or overload has called another. Returns its {@link Origin}.
     */
    @ForceInline
    public int open(Object handle, Opener opener, Object label, long size) {
        int origin = opener.origin();
        int hash = System.identityHashCode(handle);
        Resident resident = resident(handle, hash);
        if (resident == null ? !open(handle, origin, label, size) : !resident.open(origin, size)) {
            opener.takeBack(origin);
        } else if (resident != null) {
            events.opened(kind, hash, null);
        }
        return origin;
    }

    /** Sets the size of a live handle. */
    public void setSize(Object handle, long size) {
        int hash = System.identityHashCode(handle);
        stripes[hash % STRIPES].setSize(handle, hash, size);
    }

    @ForceInline
    private Resident resident(Object handle, int hash) {
        Resident resident = residents[hash & RESIDENTS - 1];
        return resident != null && resident.refersTo(handle) ? resident : null;
    }

    /** Enters a handle whose {@link Origin} is known. Returns whether it is new. */
    @DontInline
    public boolean open(Object handle, int origin, Object label, long size) {
        int hash = System.identityHashCode(handle);
        String name = Origin.name(origin, label);
        boolean isNew =
                stripes[hash % STRIPES].add(handle, hash, new Chains.Entry(handle, hash / STRIPES, origin, name, size));
        if (isNew) {
            events.opened(kind, hash, name);
        }
        return isNew;
    }

    /** Returns whether the handle was live. */
    @ForceInline
    public boolean close(Object handle) {
        int hash = System.identityHashCode(handle);
        Resident resident = resident(handle, hash);
        boolean found = resident != null && resident.live;
        if (resident != null && !Cleaners.mayBeCalling()) {
            resident.live = false;
        } else {
            found = stripes[hash % STRIPES].remove(handle, hash);
        }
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
        private final int index;
        private final CountsByOrigin collected = new CountsByOrigin();
        private final CountsByOrigin late = new CountsByOrigin();
        private final Chains firm = new Chains(memory.firm, collected);
        private Spill<Chains> spill;
        private long opened;

        /** Handles for which there was no room. Closing an object twice is usual, so this may be too low. */
        private long untracked;

        private int lastUntracked;

        ObjectStripe(int index) {
            this.index = index;
        }

        synchronized boolean add(Object handle, int hash, Chains.Entry entry) {
            Resident resident = resident(handle, hash);
            if (resident != null || find(handle, hash) != null) {
                return resident != null && resident.open(entry.origin, entry.size);
            }
            // A name is of one use, and what has a stack is rare in a program that is busy enough to gain by this.
            if (entry.name == null
                    && !Origin.isSampled(entry.origin)
                    && untracked == 0
                    && isFree(hash & RESIDENTS - 1)) {
                resident = new Resident(handle);
                resident.open(entry.origin, entry.size);
                residents[hash & RESIDENTS - 1] = resident;
                return true;
            }
            Chains spilled = spilled();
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

        @DontInline
        synchronized boolean remove(Object handle, int hash) {
            Resident resident = resident(handle, hash);
            if (resident != null) {
                boolean wasLive = resident.live;
                resident.live = false;
                if (wasLive && Cleaners.isCalling()) {
                    late.add(resident.origin, resident.size);
                }
                return wasLive;
            }
            Chains.Entry entry = firm.remove(handle, hash / STRIPES);
            Chains spilled = entry == null ? spilled() : null;
            entry = spilled == null ? entry : spilled.remove(handle, hash / STRIPES);
            if (entry == null) {
                untracked = Math.max(0, untracked - 1);
            } else if (Cleaners.isCalling()) {
                late.add(entry.origin, entry.size);
            }
            return entry != null;
        }

        synchronized void setSize(Object handle, int hash, long size) {
            Resident resident = resident(handle, hash);
            Chains.Entry entry = find(handle, hash);
            if (resident != null) {
                resident.size = size;
            } else if (entry != null) {
                entry.size = size;
            }
        }

        synchronized void clear() {
            for (Resident resident : liveResidents()) {
                resident.live = false;
            }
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
            return liveResidents().size()
                    + firm.usage.handles
                    + (spilled == null ? 0 : spilled.usage.handles)
                    + collected.sum()
                    + untracked;
        }

        synchronized void count(Census census) {
            Chains spilled = spilled();
            firm.count(census);
            if (spilled != null) {
                spilled.count(census);
                spill = spilled.usage.handles == 0 ? null : spill;
            }
            for (Resident resident : liveResidents()) {
                census.add(Origin.siteId(resident.origin), 1, Origin.weight(resident.origin), resident.since, null)
                        .addSize(1, resident.size);
            }
            for (int place = index; place < RESIDENTS; place += STRIPES) {
                census.addTotals(residents[place] == null ? 0 : residents[place].opened, 0);
            }
            census.addTotals(opened, untracked);
            collected.forEach(census::addLost);
            late.forEach(census::addLate);
        }

        private Chains.Entry find(Object handle, int hash) {
            Chains.Entry entry = firm.find(handle, hash / STRIPES);
            Chains spilled = entry == null ? spilled() : null;
            return spilled == null ? entry : spilled.find(handle, hash / STRIPES);
        }

        private List<Resident> liveResidents() {
            List<Resident> live = new ArrayList<>();
            for (int place = index; place < RESIDENTS; place += STRIPES) {
                if (!isFree(place) && residents[place].live) {
                    live.add(residents[place]);
                }
            }
            return live;
        }

        /** Empties the place if its object has died. */
        private boolean isFree(int place) {
            Resident resident = residents[place];
            if (resident != null && resident.refersTo(null)) {
                residents[place] = null;
                opened += resident.opened;
                if (resident.live) {
                    collected.add(resident.origin, resident.size);
                }
            }
            return residents[place] == null;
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
