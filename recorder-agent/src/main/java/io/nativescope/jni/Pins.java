package io.nativescope.jni;

import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.census.Sample;
import io.nativescope.ledger.census.Source;
import io.nativescope.ledger.sampling.StackRate;
import io.nativescope.ledger.sites.Site;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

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
    private final Map<Integer, StackRate> rates = new ConcurrentHashMap<>();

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
        kinds.add(new Held(ledger.kind(name, noun, advice, KindTraits.of(family))));
    }

    void start() {
        for (Held held : kinds) {
            held.kind.add(held);
            ledger.sites.beforeRetiring(held);
        }
    }

    int takeSite(int kind, int caller, int shift) {
        Held held = kinds.get(kind);
        // No lambda, whose first use would load classes on a stack that may be nearly full.
        if (!rates.containsKey(caller)) {
            rates.putIfAbsent(caller, ledger.rate(held.kind));
        }
        StackRate rate = rates.get(caller);
        long start = rate.now();
        Site site = callers.here(caller, held.stackless);
        held.keep(site);
        site.countOpens(site.hasStack() ? 1L << shift : 0);
        rate.spend(rate.now() - start);
        if (rate.shift() != shift) {
            JniHooks.setShift(caller, rate.shift());
        }
        return site.id;
    }

    void review() {
        rates.forEach((caller, rate) -> JniHooks.setShift(caller, rate.shift()));
    }

    @Override
    public void write(boolean all) {
        if (JniHooks.overflowed()) {
            ledger.coverage.set("JNI pins", Status.DROPPED, "the C tables filled; later pins count only in totals");
        }
        long[] unguarded = JniHooks.unguarded();
        if (unguarded[0] != unguardedWritten) {
            unguardedWritten = unguarded[0];
            ledger.coverage.setForNow(
                    "array guards",
                    new Coverage.Entry(
                            Status.PARTLY_WATCHED,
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

    /** One kind. As a task, it lets go of the sites that have no holds. */
    private final class Held implements Source, Runnable {
        final int index = kinds.size();
        final Kind kind;
        final Site stackless;

        /** The sites that the C table may name, by id. */
        final Map<Integer, Site> sites = new ConcurrentHashMap<>();

        Held(Kind kind) {
            this.kind = kind;
            stackless = ledger.sites.stackless(kind.name, kind.traits, null);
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
            census.opened += totals[0];
            if (rest > 0) {
                census.add(new Sample(stackless, rest, 0, 0, 0, 0));
                // In check mode only a full table leaves a hold out.
                census.untracked += ledger.mode == Mode.CHECK ? rest : 0;
            }
            List<Site> known = sitesInOrder();
            long[] rows = totals[1] == 0 ? new long[0] : countBySite(known, minAge);
            for (int at = 0; at < rows.length; at += 3) {
                Site site = at == 0 ? stackless : known.get(at / 3 - 1);
                if (rows[at] > HOLDS_IN_A_CALL * (rows[at] == 0 ? 0 : threadsAt(site))) {
                    long since = Math.max(1, Clock.now() - rows[at + 2] / 1_000_000);
                    census.add(new Sample(site, rows[at], 0, rows[at + 1] - rows[at], 0, since));
                }
            }
        }

        void keep(Site site) {
            if (!sites.containsKey(site.id) && sites.putIfAbsent(site.id, site) == null) {
                site.addUsers(1);
            }
        }

        @Override
        public void run() {
            List<Site> known = sitesInOrder();
            long[] rows = countBySite(known, Long.MIN_VALUE);
            // The newest may be about to get its first hold.
            for (int at = 3; at < rows.length - 3; at += 3) {
                Site site = known.get(at / 3 - 1);
                if (rows[at] == 0 && sites.remove(site.id) != null) {
                    site.addUsers(-1);
                }
            }
        }

        private List<Site> sitesInOrder() {
            return new ArrayList<>(new TreeMap<>(sites).values());
        }

        private long[] countBySite(List<Site> known, long minAgeNanos) {
            int[] ids = new int[known.size()];
            for (int i = 0; i < ids.length; i++) {
                ids[i] = known.get(i).id;
            }
            return JniHooks.countBySite(index, ids, minAgeNanos);
        }

        private long threadsAt(Site site) {
            return runningAtExit.stream().filter(site::isAt).count();
        }
    }
}
