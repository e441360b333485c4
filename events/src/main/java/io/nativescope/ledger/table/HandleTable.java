package io.nativescope.ledger.table;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.census.Sample;
import io.nativescope.ledger.sampling.StackRate;
import io.nativescope.ledger.sites.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * The records of all kinds and libraries: a hash table of fixed size. Few handles of a busy program have one, so nearly every
 * bucket is empty, and one bit tells an open or a close that it has nothing to do here.
 *
 * <p>Beside the counted records it has some recent ones that are only <em>remembered</em>, such as those of closed handles.
 *
 * <p>Its locks are monitors, because the JVM releases those even when the caller's stack overflows.
 */
public final class HandleTable {
    /** The table can be gone through in this many parts. Each has a lock. */
    public static final int PARTS = 64;

    private static final int REMEMBERED_IN_A_PART = 128;
    private static final int RECORD_BYTES = 160;
    private static final int FILTER_WORDS = 1024;
    private static final int BUCKETS = Long.SIZE * FILTER_WORDS;

    /** A lock, and the records that are remembered under it. A new one takes the place of the oldest. */
    private static final class Part {
        final Handle[] remembered;

        /** Those that a cleaner has freed, and that are not yet in their kind's sums. */
        final List<Handle> late = new ArrayList<>();

        int oldest;

        Part(int size) {
            remembered = new Handle[size];
        }
    }

    private final Handle[] buckets;

    /** A bit for each bucket that is not empty. Unlike the buckets, it stays in the processor's caches. A word has one lock. */
    private final long[] filter = new long[FILTER_WORDS];

    private final Part[] parts = new Part[PARTS];
    private final AtomicLong counted = new AtomicLong();
    private final Set<Site> thinned = new HashSet<>();
    private final long most;
    private final Runnable onFull;
    final CallEvents events = new CallEvents();

    public HandleTable(long maxBytes, Runnable onFull) {
        this.onFull = onFull;
        long records = maxBytes / RECORD_BYTES;
        int remembered = (int) Math.max(1, Math.min(records / 8 / PARTS, REMEMBERED_IN_A_PART));
        most = records - (long) PARTS * remembered;
        buckets = new Handle[(int) Math.min(Long.highestOneBit(records + PARTS), BUCKETS)];
        Arrays.setAll(parts, i -> new Part(remembered));
    }

    /** False means that no record has this id. */
    boolean mayHold(long id) {
        int bucket = bucket(id);
        return (filter[bucket % FILTER_WORDS] >>> bucket / FILTER_WORDS & 1) != 0;
    }

    private int bucket(long id) {
        return (int) (id * 0x9E3779B97F4A7C15L >>> 48) & buckets.length - 1;
    }

    /** Hold this while you call the next five methods, or change a record of this id. */
    Object lock(long id) {
        return parts[bucket(id) % PARTS];
    }

    /** The first record in the id's bucket. */
    Handle first(long id) {
        return buckets[bucket(id)];
    }

    void link(Handle handle) {
        int bucket = bucket(handle.id());
        handle.next = buckets[bucket];
        buckets[bucket] = handle;
        filter[bucket % FILTER_WORDS] |= 1L << bucket / FILTER_WORDS;
    }

    void unlink(Handle handle) {
        int bucket = bucket(handle.id());
        Handle previous = null;
        Handle each = buckets[bucket];
        for (; each != null && each != handle; each = each.next) {
            previous = each;
        }
        if (each != null && previous == null) {
            buckets[bucket] = handle.next;
            filter[bucket % FILTER_WORDS] &= handle.next == null ? ~(1L << bucket / FILTER_WORDS) : -1;
        } else if (each != null) {
            previous.next = handle.next;
        }
        handle.next = null;
    }

    /** Notes that a cleaner is freeing a counted record. The cleaner need not wait for a census that is under way. */
    void addLate(Handle handle) {
        handle.site.addUsers(1);
        parts[bucket(handle.id()) % PARTS].late.add(handle);
    }

    private static void sumUpLate(Part part) {
        for (Handle handle : part.late) {
            handle.kind.addLate(sample(handle, handle.site));
            handle.site.addUsers(-1);
        }
        part.late.clear();
    }

    /** Lets a linked record stay for a while, though it is not counted. An arena that keeps growing outstays the others. */
    void remember(Handle handle) {
        Part part = parts[bucket(handle.id()) % PARTS];
        int next = (part.oldest + 1) % part.remembered.length;
        Handle other = part.remembered[next];
        Handle oldest = part.remembered[part.oldest];
        if (oldest != null && oldest.references > (other == null ? 1 : Math.max(1, other.references))) {
            part.oldest = next;
            oldest = other;
        }
        if (oldest != null && !oldest.isCounted) {
            unlink(oldest);
        }
        part.remembered[part.oldest] = handle;
        part.oldest = (part.oldest + 1) % part.remembered.length;
    }

    /** Has a linked record begin or cease to count as live. */
    void setCounted(Handle handle, boolean counts) {
        int change = counts ? 1 : -1;
        handle.isCounted = counts;
        handle.pointer = counts ? handle.id() : 0;
        counted.addAndGet(change);
        handle.site.addUsers(change);
        handle.kind.countRecords(change * handle.count());
        if (!counts && handle.trail != null) {
            handle.trail.end();
        }
    }

    /** The records, counted or not, in the parts from {@code first} and before {@code end}. */
    List<Handle> list(int first, int end) {
        List<Handle> found = new ArrayList<>();
        for (int part = first; part < end; part++) {
            synchronized (parts[part]) {
                for (int bucket = part; bucket < buckets.length; bucket += PARTS) {
                    for (Handle each = buckets[bucket]; each != null; each = each.next) {
                        found.add(each);
                    }
                }
            }
        }
        return found;
    }

    /**
     * Adds each counted record to its kind's census. Records pass to their kind's sums only under this table's monitor, so
     * whoever holds it from here until they have read the sums counts each record once.
     */
    public synchronized void count(Function<Kind, Census> censuses) {
        for (int part = 0; part < PARTS; part++) {
            for (Handle handle : counted(part)) {
                // With two references left, one that was taken later is surely unmatched. The first may not be.
                Site site = handle.references > 1 && handle.sharedAt != null ? handle.sharedAt : handle.site;
                if (handle.isInArena) {
                    censuses.apply(handle.kind).addInArena(handle.id(), sample(handle, site));
                    continue;
                }
                Census.Row row = censuses.apply(handle.kind).add(sample(handle, site));
                row.addExample(handle.detail instanceof String name ? name : null);
                row.lost += handle.isLost || handle.hasLostItsOwner() && handle.references == 1 ? 1 : 0;
                row.forgotten += handle.isDone ? 1 : 0;
                row.lastUses.addLive(handle.trail, Clock.isLongAgo(handle.since), handle.heldBy);
                row.holders.add(handle.heldBy);
            }
        }
    }

    /** The counted records whose objects or owners have not been collected. */
    public synchronized List<Handle> owned() {
        List<Handle> found = list(0, PARTS);
        found.removeIf(handle -> !handle.isCounted || handle.owner == null || handle.hasLostItsOwner());
        return found;
    }

    private static Sample sample(Handle handle, Site site) {
        long since = handle.isInArena ? 0 : handle.since;
        return new Sample(site, handle.count(), handle.weight - 1, handle.stackless, handle.size, since);
    }

    /** A part's counted records. An object that has died unclosed needs none any more, and an arena or a collectable object that has died is freed. */
    private List<Handle> counted(int part) {
        List<Handle> found = new ArrayList<>();
        synchronized (parts[part]) {
            sumUpLate(parts[part]);
            for (Handle handle : list(part, part + 1)) {
                if (handle.isCounted && handle.isObject && handle.hasLostItsOwner()) {
                    unlink(handle);
                    setCounted(handle, false);
                    if (!handle.isInArena && !handle.kind.traits.collectable()) {
                        handle.kind.addLost(sample(handle, handle.site), handle.trail);
                    }
                } else if (handle.isCounted) {
                    found.add(handle);
                }
            }
        }
        return found;
    }

    /** Call it with no lock, before you add a record. */
    void makeRoom() {
        if (counted.get() >= most) {
            thinOut();
        }
    }

    /** The sites that have the most records keep a random half, now and from now on. So no other site loses any. */
    private synchronized void thinOut() {
        while (counted.get() >= most - most / 8) {
            Set<Site> large = new HashSet<>();
            int largest = 0;
            for (int part = 0; part < PARTS; part++) {
                for (Handle handle : counted(part)) {
                    largest = Math.max(largest, handle.site.users());
                    large.add(handle.site);
                }
            }
            if (counted.get() < most - most / 8) {
                return;
            }
            for (Site site : List.copyOf(large)) {
                if (site.users() < largest / 2) {
                    large.remove(site);
                } else {
                    site.thinning++;
                }
            }
            thinned.addAll(large);
            onFull.run();
            for (int part = 0; part < PARTS; part++) {
                halve(part, large);
            }
        }
    }

    private void halve(int part, Set<Site> sites) {
        synchronized (parts[part]) {
            for (Handle handle : counted(part)) {
                if (sites.contains(handle.site) && StackRate.picks(1)) {
                    handle.weight = HandleSpace.saturated(2L * handle.weight);
                    handle.stackless = HandleSpace.saturated(2L * handle.stackless);
                } else if (sites.contains(handle.site)) {
                    unlink(handle);
                    setCounted(handle, false);
                    handle.kind.calls.adjust(handle.count());
                }
            }
        }
    }

    /** Call once a second. When there is room again, every site gets all its records again. */
    public synchronized void review() {
        if (counted.get() < most / 4) {
            thinned.forEach(site -> site.thinning = 0);
            thinned.clear();
        }
        // Few of a busy opener's closed handles are remembered, and those would only send other calls the slow way.
        for (Part part : parts) {
            synchronized (part) {
                sumUpLate(part);
                for (int i = 0; i < part.remembered.length; i++) {
                    Handle handle = part.remembered[i];
                    if (handle != null
                            && handle.references == 0
                            && !handle.isCounted
                            && handle.site.stackless.isSkipping) {
                        part.remembered[i] = null;
                        unlink(handle);
                    }
                }
            }
        }
    }

    /** Notices changed JFR settings. Returns whether they want an event for each open or close. */
    public boolean refreshEvents() {
        return events.refresh();
    }

    /** The heap that the counted records take. */
    public long bytes() {
        return RECORD_BYTES * counted.get();
    }
}
