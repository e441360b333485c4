package io.nativescope.ledger.census;

import io.nativescope.events.BlockSnapshotEvent;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.uses.Holders;
import io.nativescope.ledger.uses.LastUses;
import io.nativescope.terms.Secrets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** The live things of one kind at one moment, by site. */
public final class Census {
    private static final int EXAMPLES = 3;
    private static final int EXAMPLE_LENGTH = 200;
    private static final int LISTED_ARENAS = 8;

    /** One site's part of a census. {@link io.nativescope.events.HandleSnapshotEvent} describes the counts. */
    public static final class Row {
        public long live;
        public long confirmed;
        public long settled;
        public long lost;
        public long forgotten;

        /** When the oldest was opened, on the {@link Clock}, or the greatest long if that is not known. */
        public long oldest = Long.MAX_VALUE;

        public final NavigableSet<String> examples = new TreeSet<>();
        public final LastUses lastUses = new LastUses();
        public final Holders holders = new Holders();

        /** For a kind that is counted in bytes, its next event, with all that only the allocator's hooks know. Otherwise null. */
        public BlockSnapshotEvent blocks;

        // The sums of its samples. Each has a twin for the handles that are more than a second or two old.
        private long old;
        private long unrecorded;
        private long oldUnrecorded;
        private long stackless;
        private long oldStackless;
        private long sized;
        private long bytes;

        /** The handles whose size is not known are taken to be like the others. */
        public long size() {
            return sized == live ? bytes : Math.round((double) bytes / Math.max(1, sized) * live);
        }

        /** Takes a path or a name, or null. */
        public void addExample(String name) {
            if (name != null) {
                String shown = Secrets.removeFrom(name);
                examples.add(shown.length() > EXAMPLE_LENGTH ? shown.substring(0, EXAMPLE_LENGTH) + "..." : shown);
                if (examples.size() > EXAMPLES) {
                    examples.pollLast();
                }
            }
        }
    }

    public final Map<Site, Row> rows = new HashMap<>();
    public long opened;
    public long closedUnseen;

    /** How many of the handles that have been added found no room in their table. */
    public long untracked;

    private final Map<Long, List<Sample>> arenas = new HashMap<>();

    /** The live handles that no site answers for. */
    private long unlisted;

    /** That of the number of handles that have no record. A few records may stand for most of those. */
    private double variance;

    /** Returns the row of the sample's site. */
    public Row add(Sample sample) {
        Row row = rows.computeIfAbsent(sample.site(), site -> new Row());
        row.live += sample.handles();
        row.confirmed += sample.handles();
        row.unrecorded += sample.unrecorded();
        row.stackless += sample.stackless();
        if (Clock.isLongAgo(sample.since())) {
            row.old += sample.handles();
            row.oldUnrecorded += sample.unrecorded();
            row.oldStackless += sample.stackless();
        }
        row.sized += sample.bytes() > 0 ? sample.handles() : 0;
        row.bytes += Math.max(0, sample.bytes());
        row.oldest = sample.since() == 0 ? row.oldest : Math.min(row.oldest, sample.since());
        variance += (double) sample.unrecorded() * sample.unrecorded() / Math.max(1, sample.handles());
        return row;
    }

    /** Many arenas that wait for a collection are correct use. So only the few largest are listed, and what grows is one arena. */
    public void addInArena(long arena, Sample sample) {
        arenas.computeIfAbsent(arena, key -> new ArrayList<>()).add(sample);
        unlisted += sample.handles();
    }

    long sampledUnrecorded() {
        return rows.values().stream().mapToLong(row -> row.unrecorded).sum();
    }

    /**
     * Charges the handles that have no record, and those that have no stack, to sites.
     *
     * @param counted the balance of the opens and closes that have no record
     * @param interval one open in at most this many was sampled
     */
    void estimate(long counted, long interval) {
        arenas.values().stream()
                .sorted(Comparator.comparingLong(
                        arena -> -arena.stream().mapToLong(Sample::handles).sum()))
                .limit(LISTED_ARENAS)
                .flatMap(List::stream)
                .forEach(sample -> {
                    add(sample);
                    unlisted -= sample.handles();
                });
        shareOutUnrecorded(counted, interval);
        Map<Row, List<Row>> takersByPool = new HashMap<>();
        rows.forEach((site, row) -> {
            untracked += site.thinning > 0 ? row.live - row.confirmed : 0;
            if (row.stackless > 0 && site.hasStack() && rows.containsKey(site.stackless)) {
                takersByPool
                        .computeIfAbsent(rows.get(site.stackless), pool -> new ArrayList<>())
                        .add(row);
            }
        });
        takersByPool.forEach(Census::shareOutStackless);
        rows.values().removeIf(row -> row.live == 0);
    }

    /** The count is exact unless it has drifted, so it is used wherever it lies within three standard errors of the samples. */
    private void shareOutUnrecorded(long counted, long interval) {
        long sampled = sampledUnrecorded();
        if (sampled == 0) {
            // Of many more, one would have been sampled.
            unlisted += Math.max(0, Math.min(counted, 8 * interval));
            return;
        }
        double error = 3 * Math.sqrt(variance);
        long likely = Math.round(Math.max(Math.max(0, sampled - error), Math.min(counted, sampled + error)));
        share(likely, rows.values(), row -> row.unrecorded);
        rows.values().forEach(row -> row.old += Math.round((double) likely / sampled * row.oldUnrecorded));
    }

    /**
     * Shares an opener's handles that have no stack among its sampled sites, so that the estimates add up to the truth. Old and
     * young handles are shared apart: the few samples of a slow leak would be lost among those of a busy pool.
     */
    private static void shareOutStackless(Row pool, List<Row> takers) {
        long old = Math.min(pool.old, pool.live);
        long young = pool.live - old;
        takers.forEach(row -> row.settled = row.old - row.live);
        pool.live -= share(old, takers, row -> row.oldStackless);
        takers.forEach(row -> row.settled = row.oldStackless > 0 ? row.settled + row.live : 0);
        boolean agesAreKnown = pool.oldest != Long.MAX_VALUE;
        long shared = agesAreKnown ? share(young, takers, row -> row.stackless - row.oldStackless) : 0;
        pool.live -= shared > 0 ? shared : share(young, takers, row -> row.stackless);
    }

    /** Adds handles to rows by weight, and returns their number, or 0 if no row has any weight. */
    private static long share(long handles, Collection<Row> takers, ToLongFunction<Row> weight) {
        long weightLeft = takers.stream().mapToLong(weight).sum();
        long left = handles;
        for (Row taker : takers) {
            long share = Math.round((double) left * weight.applyAsLong(taker) / Math.max(1, weightLeft));
            weightLeft -= weight.applyAsLong(taker);
            left -= share;
            taker.live += share;
        }
        return handles - left;
    }

    /**
     * Each close that was missed has left a record that would look like a leak. So as many handles from before then are held
     * against nobody, at the sites that close the largest share of what they open.
     */
    void doubt(long missedCloses, long time) {
        long left = missedCloses;
        List<Site> sites = new ArrayList<>(missedCloses > 0 ? rows.keySet() : List.of());
        sites.sort(Comparator.<Site>comparingDouble(site -> rows.get(site).live / Math.max(1.0, site.opened()))
                .thenComparingLong(site -> rows.get(site).live));
        for (Site site : sites) {
            Row row = rows.get(site);
            if (row.oldest > time && row.oldest != Long.MAX_VALUE) {
                continue;
            }
            // An overflow that strikes before the hook is not counted. One that is counted usually comes just before
            // it.
            if (row.live <= (2 * row.live < site.opened() ? 2 * left : left)) {
                left = Math.max(0, left - rows.remove(site).live);
                unlisted += row.live;
            } else if (row.lost <= left) {
                left -= row.lost;
                row.lost = 0;
            }
        }
    }

    public long live() {
        return unlisted + rows.values().stream().mapToLong(row -> row.live).sum();
    }
}
