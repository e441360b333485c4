package io.nativescope.jni;

import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.HandleStore;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Sampler;
import io.nativescope.ledger.sites.Site;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Shows the ledger the C library's table of array elements, string characters and references. */
final class Pins implements SnapshotWriter {
    /** Longer than a short native call, even one that loses its core for a while. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(30);

    /** The most that a native call is taken to hold at once. */
    private static final int HOLDS_IN_A_CALL = 8;

    private final Ledger ledger;
    private final Callers callers;
    private final List<Held> kinds = new ArrayList<>();
    /** Each place in native code has a sampling rate of its own. */
    private final Map<Integer, Sampler> samplers = new ConcurrentHashMap<>();

    private long unguardedWritten;
    private long minAge = Long.MIN_VALUE;
    private Collection<StackTraceElement[]> runningAtExit = List.of();

    Pins(Ledger ledger, Callers callers) {
        this.ledger = ledger;
        this.callers = callers;
        // In the order of HoldKind in holds.h.
        add(
                KindTraits.Family.PIN,
                "jni.array-elements",
                "array-elements buffer",
                "Call Release<Type>ArrayElements on every path, with 0 or JNI_ABORT. JNI_COMMIT alone keeps the copy.");
        add(
                KindTraits.Family.PIN,
                "jni.string-chars",
                "string-characters buffer",
                "Call ReleaseStringUTFChars or ReleaseStringChars on every path, those that throw too.");
        add(
                KindTraits.Family.REFERENCE,
                "jni.global-ref",
                "global reference",
                "Call DeleteGlobalRef when the native object that keeps it goes.");
        add(
                KindTraits.Family.REFERENCE,
                "jni.weak-ref",
                "weak global reference",
                "Call DeleteWeakGlobalRef. A weak reference takes memory even after its object is collected.");
    }

    private void add(KindTraits.Family family, String name, String noun, String advice) {
        KindTraits traits = KindTraits.of(family);
        kinds.add(new Held(
                kinds.size(),
                ledger.kind(name, noun, advice, traits),
                ledger.sites().stackless(name, traits, null)));
    }

    void start() {
        for (Held held : kinds) {
            held.kind.add(held);
        }
    }

    int takeSite(int kind, int caller, int shift) {
        Held held = kinds.get(kind);
        Sampler sampler = samplers.computeIfAbsent(caller, key -> ledger.sampler(held.kind));
        long start = sampler.now();
        Site site = callers.here(caller, held.unsampled);
        ledger.sites().countOpens(site, 1L << shift);
        sampler.spend(sampler.now() - start);
        if (sampler.shift() != shift) {
            JniHooks.setShift(caller, sampler.shift());
        }
        return site.id();
    }

    void review() {
        samplers.forEach((caller, sampler) -> JniHooks.setShift(caller, sampler.shift()));
    }

    @Override
    public void write(boolean all) {
        if (JniHooks.overflowed()) {
            ledger.coverage()
                    .set("JNI pins", Coverage.Status.DROPPED, "the C tables filled; later pins count only in totals");
        }
        long[] unguarded = JniHooks.unguarded();
        if (unguarded[0] != unguardedWritten) {
            unguardedWritten = unguarded[0];
            ledger.coverage()
                    .setForNow(
                            "array guards",
                            new Coverage.Entry(
                                    Coverage.Status.PARTLY_WATCHED,
                                    "busy call sites were sampled to save time, so " + unguarded[0]
                                            + " gets had no guard, most of them by "
                                            + callers.symbol((int) unguarded[1]),
                                    false));
        }
    }

    /** Daemon threads run on during shutdown, and what their native calls hold just now has not leaked. */
    @Override
    public void finish() {
        if (kinds.get(0).live() + kinds.get(1).live() > 0) {
            LockSupport.parkNanos(2 * GRACE_NANOS);
            minAge = GRACE_NANOS;
            runningAtExit = Thread.getAllStackTraces().values();
        }
    }

    private final class Held implements HandleStore {
        final int index;
        final Kind kind;
        final Site unsampled;

        Held(int index, Kind kind, Site unsampled) {
            this.index = index;
            this.kind = kind;
            this.unsampled = unsampled;
        }

        @Override
        public long live() {
            long[] totals = JniHooks.totals(index);
            return totals[1] + Math.max(0, totals[2]);
        }

        @Override
        public void count(Census census) {
            long[] totals = JniHooks.totals(index);
            long rest = Math.max(0, totals[2]);
            // In check mode only a full table leaves a hold out.
            boolean full = ledger.mode() == Mode.CHECK;
            census.addTotals(totals[0], full ? rest : 0);
            if (!full && rest > 0) {
                census.add(unsampled.id(), rest, rest, 0, null);
            }
            long[] rows = totals[1] == 0
                    ? new long[0]
                    : JniHooks.countBySite(
                            index, IntStream.range(0, ledger.sites().count()).toArray(), minAge);
            for (int at = 0; at < rows.length; at += 3) {
                Site site = at == 0 ? unsampled : ledger.sites().byId(at / 3 - 1);
                if (rows[at] > HOLDS_IN_A_CALL * (rows[at] == 0 ? 0 : threadsAt(site))) {
                    long since = Math.max(1, Clock.now() - rows[at + 2] / 1_000_000);
                    census.add(site.id(), rows[at], rows[at + 1], since, null);
                }
            }
        }

        private long threadsAt(Site site) {
            return runningAtExit.stream().filter(site::isAt).count();
        }
    }
}
