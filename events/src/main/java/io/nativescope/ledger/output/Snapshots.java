package io.nativescope.ledger.output;

import io.nativescope.events.CoverageEvent;
import io.nativescope.events.HandleSnapshotEvent;
import io.nativescope.events.HandleTotalEvent;
import io.nativescope.events.KindEvent;
import io.nativescope.events.SnapshotEvent;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.LedgerView;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.sites.Site;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Writes views of the ledger to JFR. A chunk's first snapshot is complete, so each chunk stands alone; later ones are changes. */
final class Snapshots {
    /** What was last written of a site. */
    private static final class Written {
        LedgerView.SiteCounts counts;
        History history;
    }

    private final Ledger ledger;
    private final FaultEvents faults;
    private final Map<Site, Written> sites = new LinkedHashMap<>();
    private final Map<String, LedgerView.KindTotals> kinds = new HashMap<>();
    private final Map<String, Coverage.Entry> coverage = new HashMap<>();
    private long snapshot;
    private boolean chunkIsNew = true;

    Snapshots(Ledger ledger) {
        this.ledger = ledger;
        faults = new FaultEvents(ledger.sites());
        // A crash may follow a fault, so its first occurrence does not wait for a snapshot.
        ledger.faults().onFirst(fault -> faults.write(fault, true));
    }

    synchronized void beginChunk() {
        chunkIsNew = true;
        ledger.beginChunk();
        writeCoverage(ledger.coverage().entries(), true);
    }

    /** Writes a snapshot. The {@code last} before the JVM ends repeats the sites that have not changed. */
    synchronized void write(boolean last) {
        boolean all = last || chunkIsNew;
        snapshot++;
        ledger.writers().forEach(writer -> writer.write(all));

        LedgerView view = ledger.view();
        view.kinds().forEach(kind -> writeTotal(kind, all));
        Set<Site> emptied = new LinkedHashSet<>(sites.keySet());
        for (LedgerView.SiteCounts counts : view.sites()) {
            emptied.remove(counts.site());
            writeSite(counts, all);
        }
        emptied.forEach(site -> writeSite(LedgerView.SiteCounts.empty(site), all));
        view.faults().forEach(fault -> faults.write(fault, all));
        writeCoverage(view.coverage(), false);
        chunkIsNew = false;

        SnapshotEvent event = new SnapshotEvent();
        event.snapshot = snapshot;
        event.complete = all;
        event.ledgerSize = view.bytes();
        event.tests = ledger.sites().tests().started();
        event.commit();
    }

    private void writeCoverage(Map<String, Coverage.Entry> entries, boolean all) {
        entries.forEach((subject, entry) -> {
            if (coverage.put(subject, entry) != entry || all) {
                CoverageEvent event = new CoverageEvent();
                event.subject = subject;
                // A reader of the first format knows no worse status than that a subject is not watched.
                event.status =
                        id(entry.status() == Coverage.Status.FAILED ? Coverage.Status.NOT_WATCHED : entry.status());
                event.detail = entry.detail();
                event.unmatched = entry.unmatched();
                event.failed = entry.status() == Coverage.Status.FAILED;
                event.commit();
            }
        });
    }

    private void writeTotal(LedgerView.KindTotals kind, boolean all) {
        LedgerView.KindTotals before = kinds.put(kind.name(), kind);
        if (chunkIsNew || before == null) {
            describe(kind, ledger).commit();
        }
        if (all || before == null || before.opened() != kind.opened() || before.live() != kind.live()) {
            HandleTotalEvent event = new HandleTotalEvent();
            event.kind = kind.name();
            event.opened = kind.opened();
            event.closed = kind.opened() - kind.live();
            event.live = kind.live();
            event.untracked = kind.untracked();
            event.closedUnseen = kind.closedUnseen();
            event.level = kind.live();
            event.opens = kind.opened() - (before == null ? 0 : before.opened());
            event.leftOpen = kind.live() - (before == null ? 0 : before.live());
            event.commit();
        }
    }

    static KindEvent describe(LedgerView.KindTotals kind, Ledger ledger) {
        KindEvent event = new KindEvent();
        event.kind = kind.name();
        event.noun = kind.noun();
        event.advice = kind.advice();
        event.family = id(kind.traits().family());
        event.unit = id(kind.traits().unit());
        event.collectable = kind.traits().collectable();
        event.packages = String.join(" ", ledger.sites().packagesOf(kind.name()));
        return event;
    }

    private void writeSite(LedgerView.SiteCounts counts, boolean all) {
        Site site = counts.site();
        Written written = sites.computeIfAbsent(site, key -> new Written());
        remember(site, written, counts.live());
        LedgerView.SiteCounts before = written.counts;
        if (before != null && isSame(before, counts) && !(all && counts.live() + counts.late() > 0)) {
            return;
        }
        written.counts = counts;
        ledger.sites().write(site);

        HandleSnapshotEvent event = describe(counts);
        event.snapshot = snapshot;
        event.level = saturated(counts.live());
        event.opens = saturated(counts.opened() - (before == null ? 0 : before.opened()));
        event.leftOpen = saturated(counts.live() - (before == null ? 0 : before.live()));
        event.closes = event.opens - event.leftOpen;
        event.commit();
    }

    static HandleSnapshotEvent describe(LedgerView.SiteCounts counts) {
        Site site = counts.site();
        HandleSnapshotEvent event = new HandleSnapshotEvent();
        event.kind = site.kind();
        event.siteId = site.id();
        event.site = site.line();
        event.opened = counts.opened();
        event.closed = counts.opened() - counts.live();
        event.live = counts.live();
        event.confirmed = counts.confirmed();
        event.settled = counts.settled();
        event.lost = counts.lost();
        event.forgotten = counts.forgotten();
        event.late = counts.late();
        event.confirmedLate = counts.confirmedLate();
        event.liveSize = counts.liveSize();
        event.lateSize = counts.lateSize();
        event.oldestAge = counts.oldestMillis();
        event.examples = String.join("\n", counts.examples());
        return event;
    }

    private static boolean isSame(LedgerView.SiteCounts before, LedgerView.SiteCounts now) {
        return now.opened() == before.opened()
                && now.live() == before.live()
                && now.lost() == before.lost()
                && now.forgotten() == before.forgotten()
                && now.liveSize() == before.liveSize()
                && now.late() == before.late()
                && now.settled() == before.settled();
    }

    private void remember(Site site, Written written, long live) {
        long now = Clock.now();
        if (written.history != null && chunkIsNew && live > 0) {
            written.history.write(site, now);
        } else if (written.history == null && live > 0) {
            written.history = new History(now);
        }
        if (written.history != null) {
            written.history.add(now, live);
        }
    }

    private static String id(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static int saturated(long value) {
        return (int) Math.max(Integer.MIN_VALUE, Math.min(value, Integer.MAX_VALUE));
    }
}
