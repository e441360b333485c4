package io.nativescope.jni;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.events.ArrayPinEvent;
import io.nativescope.events.LongSectionsEvent;
import io.nativescope.events.PinSnapshotEvent;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.sites.Site;
import io.nativescope.recording.EventTiming;
import io.nativescope.recording.Flusher;
import io.nativescope.terms.KindTraits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Keeps count of critical sections: the long ones by Java stack, and all of them by native function. */
final class CriticalSections implements SnapshotWriter {
    static final long LONG_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long STUCK_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long STUCK_AT_EXIT_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    /** The long sections of one site. */
    private static final class SiteTotals {
        Callers.Symbol symbol;
        String array = "";
        long arraySize;
        long count;
        long longest;
        long longestActive;
        long total;
        long stillHeld;
        long heldLongest;
        long heldTotal;
        boolean changed;
    }

    private final Ledger ledger;
    private final Callers callers;
    private final Flusher flusher;
    private final Site unknown;
    private final EventTiming events = new EventTiming();
    private final Map<Site, SiteTotals> bySite = new HashMap<>();
    private final Map<String, PinSnapshotEvent> written = new HashMap<>();
    private Set<Long> recorded = Set.of();
    private long stuckNanos = STUCK_NANOS;
    private long revision;

    CriticalSections(Ledger ledger, Callers callers, Flusher flusher) {
        this.flusher = flusher;
        this.ledger = ledger;
        this.callers = callers;
        unknown = ledger.sites.stackless(JniFaults.CRITICAL, KindTraits.of(KindTraits.Family.PIN), null);
    }

    /** {@code activeNanos} is about how long the thread worked or blocked, as against waiting for a core. */
    void ended(int caller, int type, int length, long nanos, long activeNanos) {
        ArrayPinEvent event = events.lasting(nanos);
        Site site = callers.here(caller, unknown);
        Callers.Symbol symbol = callers.symbol(caller);
        event.site = site.line;
        event.library = symbol.library();
        event.symbol = symbol.name();
        event.array = Elements.describeHeld(type, length);
        event.commit();
        if (nanos >= LONG_NANOS) {
            synchronized (this) {
                SiteTotals totals = totals(site, symbol);
                totals.count++;
                totals.total += nanos;
                long active = Math.min(nanos, activeNanos);
                if (nanos > totals.longest || active > totals.longestActive) {
                    totals.longest = Math.max(totals.longest, nanos);
                    totals.longestActive = Math.max(totals.longestActive, active);
                    totals.array = event.array;
                    totals.arraySize = Elements.bytes(type, length);
                    // The JVM may not live to the next snapshot.
                    write(site, totals);
                }
            }
        }
    }

    /** Follows the event's threshold, and puts on disk any section that has newly become stuck. */
    void review() {
        JniHooks.reportFrom(events.threshold(LONG_NANOS));
        long[] held = JniHooks.held();
        Set<Long> stuck = new HashSet<>();
        for (int at = 0; at < held.length; at += 4) {
            if (held[at + 3] >= STUCK_NANOS) {
                stuck.add(held[at + 2]);
            }
        }
        if (!recorded.containsAll(stuck) && flusher.flush()) {
            for (int at = 0; at < held.length; at += 4) {
                if (stuck.contains(held[at + 2])) {
                    JniHooks.markRecorded(held[at], held[at + 2]);
                }
            }
        }
        recorded = stuck;
    }

    @Override
    public void beginChunk() {
        events.calibrate();
    }

    @Override
    public void finish() {
        stuckNanos = STUCK_AT_EXIT_NANOS;
        long start = System.nanoTime();
        while (JniHooks.held().length > 0 && System.nanoTime() - start < STUCK_AT_EXIT_NANOS + LONG_NANOS) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Override
    public synchronized void write(boolean all) {
        countStuck();
        bySite.forEach((site, totals) -> {
            if (all || totals.changed) {
                write(site, totals);
            }
        });
        writeTotals(all);
    }

    private void countStuck() {
        for (SiteTotals totals : bySite.values()) {
            totals.changed |= totals.stillHeld > 0;
            totals.stillHeld = 0;
            totals.heldLongest = 0;
            totals.heldTotal = 0;
        }
        long[] held = JniHooks.held();
        for (int at = 0; at < held.length; at += 4) {
            int caller = (int) held[at + 1];
            long nanos = held[at + 3];
            if (nanos >= stuckNanos) {
                SiteTotals totals = totals(
                        callers.of(NativeLibrary.stack(JniHooks.heldStack(held[at])), caller, unknown),
                        callers.symbol(caller));
                totals.stillHeld++;
                totals.heldLongest = Math.max(totals.heldLongest, nanos);
                totals.heldTotal += nanos;
            }
        }
    }

    private SiteTotals totals(Site site, Callers.Symbol symbol) {
        site.addUsers(bySite.containsKey(site) ? 0 : 1);
        SiteTotals totals = bySite.computeIfAbsent(site, key -> new SiteTotals());
        totals.symbol = symbol;
        totals.changed = true;
        return totals;
    }

    private void write(Site site, SiteTotals totals) {
        totals.changed = false;
        ledger.sites.write(site);
        LongSectionsEvent event = new LongSectionsEvent();
        event.revision = ++revision;
        event.siteId = site.id;
        event.site = site.line;
        event.library = totals.symbol.library();
        event.symbol = totals.symbol.name();
        event.array = totals.array;
        event.arraySize = totals.arraySize;
        event.count = totals.count;
        event.stillHeld = totals.stillHeld;
        event.longest = Math.max(totals.longest, totals.heldLongest);
        event.waitedForCore = totals.stillHeld > 0 ? 0 : totals.longest - totals.longestActive;
        event.total = totals.total + totals.heldTotal;
        event.commit();
    }

    private void writeTotals(boolean all) {
        Map<String, PinSnapshotEvent> bySymbol = new HashMap<>();
        long[] rows = JniHooks.sections();
        for (int at = 0; at < rows.length; at += 2) {
            if (rows[at] == 0) {
                continue;
            }
            Callers.Symbol symbol = callers.symbol(at / 2);
            PinSnapshotEvent event = bySymbol.computeIfAbsent(symbol.toString(), key -> new PinSnapshotEvent());
            event.library = symbol.library();
            event.symbol = symbol.name();
            event.count += rows[at];
            event.total += rows[at + 1];
        }
        bySymbol.forEach((symbol, event) -> {
            PinSnapshotEvent before = Objects.requireNonNullElseGet(written.put(symbol, event), PinSnapshotEvent::new);
            // The unknown callers' total falls when one of them gets a name.
            event.sections = Math.max(0, event.count - before.count);
            event.timeHeld = Math.max(0, event.total - before.total);
            if (event.sections != 0 || all) {
                event.commit();
            }
        });
    }
}
