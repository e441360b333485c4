package io.nativescope.jni;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.events.ArrayPinEvent;
import io.nativescope.events.LongSectionsEvent;
import io.nativescope.events.PinSnapshotEvent;
import io.nativescope.ledger.Contributor;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Site;
import io.nativescope.recording.Backdating;
import io.nativescope.recording.Flusher;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Keeps count of critical sections: the long ones by Java stack, and all of them by native function. */
final class Sections implements Contributor {
    static final long LONG_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long STUCK_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long STUCK_AT_EXIT_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    /** The long sections of one site. */
    private static final class Tally {
        Callers.Symbol symbol;
        String array = "";
        long arraySize;
        long count;
        long longest;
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
    private final Backdating<ArrayPinEvent> events = new Backdating<>(ArrayPinEvent::new);
    private final Map<Site, Tally> tallies = new HashMap<>();
    private final Map<String, PinSnapshotEvent> written = new HashMap<>();
    private Set<Long> recorded = Set.of();
    private long stuckNanos = STUCK_NANOS;
    private long revision;

    Sections(Ledger ledger, Callers callers, Flusher flusher) {
        this.flusher = flusher;
        this.ledger = ledger;
        this.callers = callers;
        unknown = ledger.sites().stackless(JniFaults.CRITICAL, null);
    }

    void ended(int caller, int type, int length, long nanos) {
        ArrayPinEvent event = events.lasting(nanos);
        Site site = callers.here(caller, unknown);
        Callers.Symbol symbol = callers.symbol(caller);
        event.site = site.line();
        event.library = symbol.library();
        event.symbol = symbol.name();
        event.array = Elements.describeHeld(type, length);
        event.commit();
        if (nanos >= LONG_NANOS) {
            synchronized (this) {
                Tally tally = tally(site, symbol);
                tally.count++;
                tally.total += nanos;
                if (nanos > tally.longest) {
                    tally.longest = nanos;
                    tally.array = event.array;
                    tally.arraySize = Elements.bytes(type, length);
                    // The JVM may not live to the next snapshot.
                    write(site, tally);
                }
            }
        }
    }

    /** Follows the event's threshold, and puts on disk any section that has newly become stuck. */
    void review() {
        Natives.tellFrom(events.threshold(LONG_NANOS));
        long[] held = Natives.held();
        Set<Long> stuck = new HashSet<>();
        for (int at = 0; at < held.length; at += 4) {
            if (held[at + 3] >= STUCK_NANOS) {
                stuck.add(held[at + 2]);
            }
        }
        if (!recorded.containsAll(stuck) && flusher.flush()) {
            for (int at = 0; at < held.length; at += 4) {
                if (stuck.contains(held[at + 2])) {
                    Natives.markRecorded(held[at], held[at + 2]);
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
        while (Natives.held().length > 0 && System.nanoTime() - start < STUCK_AT_EXIT_NANOS + LONG_NANOS) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Override
    public synchronized void write(boolean all) {
        countStuck();
        tallies.forEach((site, tally) -> {
            if (all || tally.changed) {
                write(site, tally);
            }
        });
        writeTotals(all);
    }

    private void countStuck() {
        for (Tally tally : tallies.values()) {
            tally.changed |= tally.stillHeld > 0;
            tally.stillHeld = 0;
            tally.heldLongest = 0;
            tally.heldTotal = 0;
        }
        long[] held = Natives.held();
        for (int at = 0; at < held.length; at += 4) {
            int caller = (int) held[at + 1];
            long nanos = held[at + 3];
            if (nanos >= stuckNanos) {
                Tally tally = tally(callers.of(heldStack(held[at]), caller, unknown), callers.symbol(caller));
                tally.stillHeld++;
                tally.heldLongest = Math.max(tally.heldLongest, nanos);
                tally.heldTotal += nanos;
            }
        }
    }

    private static StackTraceElement[] heldStack(long thread) {
        return new String(Natives.heldStack(thread), UTF_8)
                .lines()
                .map(line -> line.split("\t"))
                .map(frame -> new StackTraceElement(
                        frame[0], frame[1], frame[2].isEmpty() ? null : frame[2], Integer.parseInt(frame[3])))
                .toArray(StackTraceElement[]::new);
    }

    private Tally tally(Site site, Callers.Symbol symbol) {
        Tally tally = tallies.computeIfAbsent(site, key -> new Tally());
        tally.symbol = symbol;
        tally.changed = true;
        return tally;
    }

    private void write(Site site, Tally tally) {
        tally.changed = false;
        ledger.sites().write(site);
        LongSectionsEvent event = new LongSectionsEvent();
        event.revision = ++revision;
        event.siteId = site.id();
        event.site = site.line();
        event.library = tally.symbol.library();
        event.symbol = tally.symbol.name();
        event.array = tally.array;
        event.arraySize = tally.arraySize;
        event.count = tally.count;
        event.stillHeld = tally.stillHeld;
        event.longest = Math.max(tally.longest, tally.heldLongest);
        event.total = tally.total + tally.heldTotal;
        event.commit();
    }

    private void writeTotals(boolean all) {
        Map<String, PinSnapshotEvent> bySymbol = new HashMap<>();
        long[] rows = Natives.sections();
        for (int at = 0; at < rows.length; at += 3) {
            Callers.Symbol symbol = callers.symbol((int) rows[at]);
            PinSnapshotEvent event = bySymbol.computeIfAbsent(symbol.toString(), key -> new PinSnapshotEvent());
            event.library = symbol.library();
            event.symbol = symbol.name();
            event.count += rows[at + 1];
            event.total += rows[at + 2];
        }
        bySymbol.forEach((symbol, event) -> {
            PinSnapshotEvent before = Objects.requireNonNullElseGet(written.put(symbol, event), PinSnapshotEvent::new);
            event.sections = event.count - before.count;
            event.timeHeld = event.total - before.total;
            if (event.sections != 0 || all) {
                event.commit();
            }
        });
    }
}
