package io.nativescope.ledger.census;

import io.nativescope.ledger.sites.Origin;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** The live handles of one kind at one moment, by site. */
public final class Census {
    private static final int EXAMPLES = 3;
    private static final int EXAMPLE_LENGTH = 200;

    /** One site's part of a census. */
    public static final class Row {
        long live;
        long confirmed;
        long standsFor;
        long old;
        long oldStandsFor;

        /** The old handles with their share of those that have no stack, or 0 if the site has no share. */
        long settled;

        long lost;
        long forgotten;
        private long sized;
        private long bytes;
        long oldest = Long.MAX_VALUE;
        final TreeSet<String> examples = new TreeSet<>();

        public long live() {
            return live;
        }

        public long confirmed() {
            return confirmed;
        }

        /** Tells the size of some of the handles that have been counted. */
        public void addSize(long handles, long size) {
            sized += size > 0 ? handles : 0;
            bytes += Math.max(0, size);
        }

        /** Notes that a handle which has been counted can no longer be closed. */
        public void markLost() {
            lost++;
        }

        /** Notes that the program has closed the owner of a handle which has been counted. */
        public void markForgotten() {
            forgotten++;
        }

        public long settled() {
            return settled;
        }

        public long lost() {
            return lost;
        }

        public long forgotten() {
            return forgotten;
        }

        /** When the oldest was opened, on the {@link Clock}, or the greatest long if that is not known. */
        public long oldest() {
            return oldest;
        }

        /** The handles whose size is not known are taken to be like the others. */
        public long size() {
            return sized == 0 ? 0 : Math.round((double) bytes / sized * live);
        }

        public Set<String> examples() {
            return examples;
        }
    }

    private final Sites sites;
    private final Site overflow;
    private final Map<Site, Row> rows = new HashMap<>();
    private long opened;
    private long live;
    private long untracked;

    /** The handles that a cleaner or a finalizer freed. Their stacks were sampled too, and are scaled in the same way. */
    private Census late;

    Census(Sites sites, Site overflow) {
        this.sites = sites;
        this.overflow = overflow;
    }

    /**
     * Counts live handles, and returns their site's row.
     *
     * @param weight how many opens these handles stand for, themselves included
     * @param since when the oldest was opened, on the {@link Clock}, or 0 if that is not known
     * @param name a path or name, or null
     */
    public Row add(int siteId, long handles, long weight, long since, String name) {
        Row row = rows.computeIfAbsent(sites.byId(siteId), site -> new Row());
        live += handles;
        row.live += handles;
        row.confirmed += handles;
        row.standsFor += weight - handles;
        if (Clock.isLongAgo(since)) {
            row.old += handles;
            row.oldStandsFor += weight - handles;
        }
        if (since != 0) {
            row.oldest = Math.min(row.oldest, since);
        }
        if (name != null) {
            String shown = Secrets.removeFrom(name);
            row.examples.add(shown.length() > EXAMPLE_LENGTH ? shown.substring(0, EXAMPLE_LENGTH) + "..." : shown);
            if (row.examples.size() > EXAMPLES) {
                row.examples.pollLast();
            }
        }
        return row;
    }

    /** Counts live handles of one {@link Origin} that the program can no longer close. */
    public void addLost(int origin, long handles, long bytes) {
        Row row = add(Origin.siteId(origin), handles, handles * Origin.weight(origin), 0, null);
        row.lost += handles;
        row.addSize(handles, bytes);
    }

    public void addLate(int origin, long handles, long bytes) {
        late = late == null ? new Census(sites, overflow) : late;
        late.add(Origin.siteId(origin), handles, handles * Origin.weight(origin), 0, null)
                .addSize(handles, bytes);
    }

    public Map<Site, Row> lateRows() {
        return late == null ? Map.of() : late.rows;
    }

    /** Adds to the number ever opened, and to the number of live handles for which there was no room. */
    public void addTotals(long everOpened, long withoutRoom) {
        opened += everOpened;
        untracked += withoutRoom;
        if (withoutRoom > 0) {
            add(overflow.id(), withoutRoom, withoutRoom, 0, null);
        }
    }

    /** Counts live handles in the kind's total alone, so that no site answers for them. */
    public void addUnlisted(long handles) {
        live += handles;
    }

    /**
     * The number of live handles that have no stack is exact for each opener. It is shared among that opener's sampled
     * sites by weight, so the estimates add up to the truth, and a sole leaking site gets its true count. Old and young
     * handles are shared apart: the few samples of a slow leak would be lost among those of a busy pool.
     */
    void shareOutUnsampled() {
        if (late != null) {
            late.shareOutUnsampled();
        }
        Map<Row, List<Row>> takersByPool = new HashMap<>();
        rows.forEach((site, row) -> {
            if (row.standsFor > 0 && site != site.unsampled() && rows.containsKey(site.unsampled())) {
                takersByPool
                        .computeIfAbsent(rows.get(site.unsampled()), pool -> new ArrayList<>())
                        .add(row);
            }
        });
        if (untracked > 0) {
            adoptPoolsWithoutSamples(takersByPool.keySet());
        }
        takersByPool.forEach((pool, takers) -> {
            long young = pool.live - pool.old;
            takers.forEach(row -> row.settled = row.old - row.live);
            share(pool, pool.old, takers, row -> row.oldStandsFor);
            takers.forEach(row -> row.settled = row.oldStandsFor > 0 ? row.settled + row.live : 0);
            boolean agesAreKnown = pool.oldest != Long.MAX_VALUE;
            if (!(agesAreKnown && share(pool, young, takers, row -> row.standsFor - row.oldStandsFor))) {
                share(pool, young, takers, row -> row.standsFor);
            }
        });
        rows.values().removeIf(row -> row.live == 0);
    }

    /** When the JVM takes memory back, an opener may lose all its later samples. Its early ones then speak for the rest. */
    private void adoptPoolsWithoutSamples(Set<Row> poolsWithSamples) {
        Map<Row, List<Row>> takersByPool = new HashMap<>();
        rows.forEach((site, row) -> {
            Row pool = rows.get(site.unsampled());
            if (pool != null && pool != row && !poolsWithSamples.contains(pool) && site.opened() > row.confirmed) {
                takersByPool.computeIfAbsent(pool, key -> new ArrayList<>()).add(row);
            }
        });
        takersByPool.forEach((pool, takers) -> share(pool, pool.live, takers, row -> row.confirmed));
    }

    /** Returns false if no taker has any weight. */
    private static boolean share(Row pool, long handles, List<Row> takers, ToLongFunction<Row> weight) {
        long weightLeft = takers.stream().mapToLong(weight).sum();
        long left = handles;
        for (int i = 0; weightLeft > 0; i++) {
            Row taker = takers.get(i);
            long share = Math.round((double) left * weight.applyAsLong(taker) / weightLeft);
            weightLeft -= weight.applyAsLong(taker);
            left -= share;
            taker.live += share;
            pool.live -= share;
        }
        return left == 0;
    }

    public Map<Site, Row> rows() {
        return rows;
    }

    public long opened() {
        return opened;
    }

    public long live() {
        return live;
    }

    public long untracked() {
        return untracked;
    }
}
