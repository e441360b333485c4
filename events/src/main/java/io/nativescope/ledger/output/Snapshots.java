package io.nativescope.ledger;

import io.nativescope.events.HandleSnapshotEvent;
import io.nativescope.events.HandleTotalEvent;
import io.nativescope.events.SnapshotEvent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Writes the ledger to JFR. A chunk's first snapshot is complete, so each chunk stands alone; later ones are changes. */
public final class Snapshots {
    /** What was last written of a site. */
    private static final class Written {
        long opened;
        long live;
        long lost;
        long late;
        long settled;
        History history;
    }

    private final Ledger ledger;
    private final Map<Site, Written> written = new HashMap<>();
    private final Map<Kind, long[]> writtenTotals = new HashMap<>();
    private long snapshot;
    private boolean chunkIsNew = true;

    Snapshots(Ledger ledger) {
        this.ledger = ledger;
    }

    public synchronized void beginChunk() {
        chunkIsNew = true;
        ledger.sites().beginChunk();
        ledger.callEvents().refresh();
        ledger.contributors().forEach(Contributor::beginChunk);
        ledger.coverage().write(true);
    }

    /** Writes a snapshot. The {@code last} before the JVM ends repeats the sites that have not changed. */
    public synchronized void write(boolean last) {
        boolean all = last || chunkIsNew;

        snapshot++;
        Map<Site, Census.Row> rows = new HashMap<>();
        Map<Site, Census.Row> late = new HashMap<>();
        Census.Row none = new Census.Row();
        for (Kind kind : ledger.kinds()) {
            Census census = kind.census(ledger.sites());
            rows.putAll(census.rows());
            late.putAll(census.lateRows());
            if (census.opened() > 0) {
                writeTotal(kind, census, all);
            }
        }
        for (int id = 0; id < ledger.sites().count(); id++) {
            Site site = ledger.sites().byId(id);
            if (site.opened() > 0 || rows.containsKey(site) || late.containsKey(site) || written.containsKey(site)) {
                writeSite(site, rows.getOrDefault(site, none), late.getOrDefault(site, none), all);
            }
        }
        for (Contributor contributor : ledger.contributors()) {
            contributor.write(all);
        }
        ledger.faults().write(all);
        ledger.coverage().write(false);
        chunkIsNew = false;

        SnapshotEvent event = new SnapshotEvent();
        event.snapshot = snapshot;
        event.complete = all;
        event.ledgerSize = ledger.bytes();
        event.commit();
    }

    private void remember(Site site, Written last, long live) {
        long now = Clock.now();
        if (last.history != null && chunkIsNew && live > 0) {
            last.history.write(site, now);
        } else if (last.history == null && live > 0) {
            last.history = new History(now);
        }
        if (last.history != null) {
            last.history.add(now, live);
        }
    }

    private void writeTotal(Kind kind, Census census, boolean all) {
        long[] totals = {census.opened(), census.live()};
        long[] before = writtenTotals.put(kind, totals);
        if (chunkIsNew || before == null) {
            kind.describe();
        }
        if (all || !Arrays.equals(before, totals)) {
            HandleTotalEvent event = new HandleTotalEvent();
            event.kind = kind.name();
            event.opened = census.opened();
            event.closed = census.opened() - census.live();
            event.live = census.live();
            event.untracked = census.untracked();
            event.level = census.live();
            event.opens = totals[0] - (before == null ? 0 : before[0]);
            event.leftOpen = totals[1] - (before == null ? 0 : before[1]);
            event.commit();
        }
    }

    private static int saturated(long value) {
        return (int) Math.max(Integer.MIN_VALUE, Math.min(value, Integer.MAX_VALUE));
    }

    private void writeSite(Site site, Census.Row row, Census.Row late, boolean all) {
        Written last = written.computeIfAbsent(site, key -> new Written());
        remember(site, last, row.live);
        long opened = Math.max(site.opened(), row.live + late.live);
        boolean same = opened == last.opened
                && row.live == last.live
                && row.lost == last.lost
                && late.live == last.late
                && row.settled == last.settled;
        if (same && !(all && row.live + late.live > 0)) {
            return;
        }
        HandleSnapshotEvent event = new HandleSnapshotEvent();
        event.level = saturated(row.live);
        event.opens = saturated(opened - last.opened);
        event.leftOpen = saturated(row.live - last.live);
        event.closes = event.opens - event.leftOpen;
        last.opened = opened;
        last.live = row.live;
        last.lost = row.lost;
        last.late = late.live;
        last.settled = row.settled;
        ledger.sites().write(site);
        event.snapshot = snapshot;
        event.kind = site.kind();
        event.siteId = site.id();
        event.site = site.line();
        event.opened = opened;
        event.closed = opened - row.live;
        event.live = row.live;
        event.confirmed = row.confirmed;
        event.settled = row.settled;
        event.lost = row.lost;
        event.forgotten = row.forgotten;
        event.late = late.live;
        event.confirmedLate = late.confirmed;
        event.liveSize = row.size();
        event.oldestAge = Math.max(0, Clock.now() - row.oldest);
        event.examples = String.join("\n", row.examples);
        event.commit();
    }
}
