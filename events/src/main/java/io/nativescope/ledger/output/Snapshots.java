package io.nativescope.ledger.output;

import io.nativescope.events.BlockSnapshotEvent;
import io.nativescope.events.CoverageEvent;
import io.nativescope.events.HandleSnapshotEvent;
import io.nativescope.events.HandleTotalEvent;
import io.nativescope.events.HistoryEvent;
import io.nativescope.events.KindEvent;
import io.nativescope.events.OwnCodeEvent;
import io.nativescope.events.SnapshotEvent;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.LedgerView;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sites.Site;
import io.nativescope.terms.History;
import io.nativescope.terms.KindTraits;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Writes views of the ledger to JFR. A chunk's first snapshot is complete, so each chunk stands alone; later ones are changes. */
final class Snapshots {
    /** What was last written of a site. */
    private static final class Written {
        LedgerView.SiteCounts counts;
        History history;
        long level;
    }

    private final Ledger ledger;
    private final FaultEvents faults;
    private final Map<Site, Written> sites = new LinkedHashMap<>();
    private final Map<String, LedgerView.KindTotals> kinds = new HashMap<>();
    private final Map<String, Coverage.Entry> coverage = new HashMap<>();
    private volatile long snapshot;
    private boolean chunkIsNew = true;
    private String ownCode = "";

    Snapshots(Ledger ledger) {
        this.ledger = ledger;
        faults = new FaultEvents(ledger.sites);
        // A crash may follow a fault, so its first occurrence does not wait for a snapshot.
        ledger.faults.onFirst(fault -> faults.write(fault, true));
        ledger.sites.onRetired(this::writeRetired);
    }

    /** A finding's fingerprint depends on the blameless sites around it, so those too must reach the recording. */
    private void writeRetired(Site site) {
        if (!site.wasWritten()
                && site.opened() > 0
                && !site.traits.family().comesInCrowds()
                && new HandleSnapshotEvent().isEnabled()) {
            writeHandles(LedgerView.SiteCounts.empty(site), null);
        }
    }

    synchronized void beginChunk() {
        chunkIsNew = true;
        ledger.beginChunk();
        writeCoverage(ledger.coverage.entries(), true);
    }

    /** Writes a snapshot. The {@code last} before the JVM ends repeats the sites that have not changed. */
    synchronized void write(boolean last) {
        boolean all = last || chunkIsNew;
        snapshot++;
        ledger.writers.forEach(writer -> writer.write(all));

        LedgerView view = ledger.view();
        view.kinds().forEach(kind -> writeTotal(kind, all));
        Set<Site> emptied = new LinkedHashSet<>(sites.keySet());
        for (LedgerView.SiteCounts counts : view.sites()) {
            emptied.remove(counts.site());
            writeSite(counts, all);
        }
        emptied.forEach(site -> writeSite(LedgerView.SiteCounts.empty(site), all));
        emptied.stream().filter(Site::isRetired).forEach(sites::remove);
        view.faults().forEach(fault -> faults.write(fault, all));
        writeCoverage(view.coverage(), false);
        writeOwnCode();
        chunkIsNew = false;

        SnapshotEvent event = new SnapshotEvent();
        event.snapshot = snapshot;
        event.complete = all;
        event.ledgerSize = view.bytes();
        event.tests = ledger.sites.tests.started();
        event.commit();
    }

    private void writeCoverage(Map<String, Coverage.Entry> entries, boolean all) {
        entries.forEach((subject, entry) -> {
            if (coverage.put(subject, entry) != entry || all) {
                CoverageEvent event = new CoverageEvent();
                event.subject = subject;
                event.status = id(entry.status());
                event.detail = entry.detail();
                event.unmatched = entry.unmatched();
                event.failed = entry.status() == Status.FAILED;
                event.commit();
            }
        });
    }

    private void writeOwnCode() {
        OwnCodeEvent event = describeOwnCode(ledger);
        if (chunkIsNew || !event.names.equals(ownCode)) {
            ownCode = event.names;
            event.commit();
        }
    }

    static OwnCodeEvent describeOwnCode(Ledger ledger) {
        OwnCodeEvent event = new OwnCodeEvent();
        event.names = ledger.sites.jars.ownCode();
        return event;
    }

    private void writeTotal(LedgerView.KindTotals kind, boolean all) {
        LedgerView.KindTotals before = kinds.put(kind.kind().name, kind);
        if (chunkIsNew || before == null) {
            describe(kind.kind(), ledger).commit();
        }
        if (all || before == null || before.opened() != kind.opened() || before.live() != kind.live()) {
            HandleTotalEvent event = new HandleTotalEvent();
            event.kind = kind.kind().name;
            event.opened = kind.opened();
            event.closed = kind.opened() - kind.live();
            event.live = kind.live();
            event.untracked = kind.untracked();
            event.closedUnseen = kind.closedUnseen();
            event.estimated = kind.kind().calls.isUsed();
            event.level = kind.live();
            event.opens = kind.opened() - (before == null ? 0 : before.opened());
            event.leftOpen = kind.live() - (before == null ? 0 : before.live());
            event.commit();
        }
    }

    static KindEvent describe(Kind kind, Ledger ledger) {
        KindEvent event = new KindEvent();
        event.kind = kind.name;
        event.noun = kind.noun;
        event.advice = kind.advice;
        event.family = id(kind.traits.family());
        event.unit = id(kind.traits.unit());
        event.collectable = kind.traits.collectable();
        event.packages = String.join(" ", ledger.sites.libraries.of(kind.name));
        return event;
    }

    private void writeSite(LedgerView.SiteCounts counts, boolean all) {
        Written written = sites.computeIfAbsent(counts.site(), key -> new Written());
        LedgerView.SiteCounts before = written.counts;
        boolean inBytes = counts.site().traits.unit() == KindTraits.Unit.BYTES;
        // Blocks get a site only once they are many, and there were none before the oldest.
        remember(
                counts.site(),
                written,
                inBytes ? counts.row().size() : counts.row().live,
                inBytes ? counts.oldestMillis() : 0);
        if (before == null || !isSame(before, counts) || all && !counts.isEmpty()) {
            written.counts = counts;
            if (inBytes) {
                writeBlocks(counts, all);
            } else {
                writeHandles(counts, before);
            }
        }
    }

    private void writeHandles(LedgerView.SiteCounts counts, LedgerView.SiteCounts before) {
        ledger.sites.write(counts.site());
        counts.row().lastUses.sites().forEach(ledger.sites::write);
        HandleSnapshotEvent event = describe(counts, ledger);
        event.snapshot = snapshot;
        event.level = saturated(event.live);
        event.opens = saturated(event.opened - (before == null ? 0 : before.opened()));
        event.leftOpen = saturated(event.live - (before == null ? 0 : before.row().live));
        event.closes = event.opens - event.leftOpen;
        event.commit();
    }

    static HandleSnapshotEvent describe(LedgerView.SiteCounts counts, Ledger ledger) {
        Census.Row row = counts.row();
        HandleSnapshotEvent event = new HandleSnapshotEvent();
        event.kind = counts.site().kind;
        event.siteId = counts.site().id;
        event.site = counts.site().line;
        event.opened = counts.opened();
        event.closed = counts.opened() - row.live;
        event.live = row.live;
        event.confirmed = row.confirmed;
        event.settled = row.settled;
        event.lost = row.lost;
        event.forgotten = row.forgotten;
        event.late = counts.late().live;
        event.confirmedLate = counts.late().confirmed;
        event.liveSize = row.size();
        event.lateSize = counts.late().size();
        event.oldestAge = counts.oldestMillis();
        event.examples = String.join("\n", row.examples);
        event.lastUses = row.lastUses.text();
        event.openedByLibrary = !event.lastUses.isEmpty() && !ledger.follower.isApplications(counts.site());
        event.heldBy = Objects.requireNonNullElse(row.holders.commonest(), "");
        event.dropped = "".equals(row.holders.commonest());
        return event;
    }

    private void writeBlocks(LedgerView.SiteCounts counts, boolean complete) {
        ledger.sites.write(counts.site());
        BlockSnapshotEvent event = Objects.requireNonNullElseGet(counts.row().blocks, BlockSnapshotEvent::new);
        event.census = snapshot;
        event.complete = complete;
        event.kind = counts.site().kind;
        event.siteId = counts.site().id;
        event.site = counts.site().line;
        event.library = counts.site().library;
        event.lateBlocks = counts.late().live;
        event.lateBytes = counts.late().size();
        event.lateAtOnce = counts.site().lateAtOnce;
        event.blocks = saturated(counts.row().live);
        event.bytes = counts.row().size();
        event.oldestAge = counts.oldestMillis();
        event.commit();
    }

    private static boolean isSame(LedgerView.SiteCounts before, LedgerView.SiteCounts now) {
        return now.opened() == before.opened()
                && now.row().live == before.row().live
                && now.row().lost == before.row().lost
                && now.row().forgotten == before.row().forgotten
                && now.row().size() == before.row().size()
                && now.row().settled == before.row().settled
                && Objects.equals(
                        now.row().holders.commonest(), before.row().holders.commonest())
                && now.row().lastUses.text().equals(before.row().lastUses.text())
                && now.late().live == before.late().live;
    }

    private void remember(Site site, Written written, long level, long age) {
        long now = Clock.now();
        if (written.history != null && chunkIsNew && level > 0) {
            HistoryEvent event = new HistoryEvent();
            event.siteId = site.id;
            event.levels = written.history.text(now);
            event.commit();
        } else if (written.history == null && level > 0) {
            written.history = History.small();
            written.history.add(now - age, age > 0 ? 0 : level);
        }
        if (level != written.level) {
            written.level = level;
            written.history.add(now, level);
        }
    }

    private static String id(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static int saturated(long value) {
        return (int) Math.max(Integer.MIN_VALUE, Math.min(value, Integer.MAX_VALUE));
    }
}
