package io.nativescope.ledger;

import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sampling.StackBudget;
import io.nativescope.ledger.sampling.StackRate;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.ledger.table.Copies;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.ledger.table.HandleTable;
import io.nativescope.ledger.uses.Follower;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** Everything that one JVM knows about its native resources. */
public final class Ledger {
    private static final int LEAST_CROWD = 10;
    private static final int MORE_THAN_THE_JVMS_OWN = 40;

    public final Mode mode;
    public final Coverage coverage = new Coverage();
    public final Sites sites;
    public final Follower follower;
    public final FaultCounts faults = new FaultCounts();
    public final LibraryMemory libraries = new LibraryMemory();
    public final Copies copies = new Copies();
    public final List<SnapshotWriter> writers = new CopyOnWriteArrayList<>();
    private final HandleTable table;
    private final StackBudget budget;

    /** Apart from the other, so that no leak goes without its stack for the sake of a close. */
    private final StackBudget closeBudget;

    private final Map<String, Kind> kinds = new ConcurrentHashMap<>();
    private final Map<String, CallSampler> samplers = new ConcurrentHashMap<>();
    private final Map<String, HandleSpace> namedSpaces = new ConcurrentHashMap<>();

    /** Makes a ledger that keeps at most {@code maxBytes} of heap: a quarter for sites, the rest for handles. */
    public Ledger(Mode mode, long maxBytes) {
        this.mode = mode;
        table = new HandleTable(
                maxBytes - maxBytes / 4,
                () -> coverage.set(
                        "handles",
                        Status.DROPPED,
                        "the ledger filled, so the sites with the most handles are sampled (raise max-memory)"));
        sites = new Sites(
                maxBytes / 4,
                () -> coverage.set(
                        "stacks",
                        Status.DROPPED,
                        "too many sites had live handles at once, so some have no stack (raise max-memory)"),
                mode == Mode.CHECK);
        follower = new Follower(sites, mode);
        budget = new StackBudget(mode);
        closeBudget = new StackBudget(mode);
    }

    /** The default cap in this JVM: a sixteenth of the heap, from 1 MB to 64 MB. */
    public static long defaultMaxBytes() {
        return Math.max(1 << 20, Math.min(Runtime.getRuntime().maxMemory() / 16, 64 << 20));
    }

    /** Returns the kind of this name, which the first call describes. */
    public Kind kind(String name, String noun, String advice, KindTraits traits) {
        return kinds.computeIfAbsent(name, key -> new Kind(name, noun, advice, traits));
    }

    public Optional<Kind> kindNamed(String name) {
        return Optional.ofNullable(kinds.get(name));
    }

    /** Makes a space of ids, for one copy of a library. */
    public HandleSpace space() {
        return new HandleSpace(table);
    }

    /** Returns the one space of this name. */
    public HandleSpace space(String name) {
        return namedSpaces.computeIfAbsent(name, key -> space());
    }

    /** Returns the sampler for one overload of the opener {@code type.method}. */
    public CallSampler opener(Kind kind, String type, String method) {
        return samplers.computeIfAbsent(kind.name + ' ' + type + '.' + method, key -> {
                    Site stackless = stackless(kind, type, method);
                    return new CallSampler(
                            sites,
                            kind,
                            stackless,
                            budget.rate(kind::isGrowing, interval -> maySkip(kind, stackless, interval)),
                            0);
                })
                .forAnOverload();
    }

    private static boolean maySkip(Kind kind, Site stackless, long interval) {
        stackless.isSkipping = interval > 1 && kind.isSteady() && !stackless.isAlwaysRecorded;
        if (stackless.isSkipping) {
            kind.calls.markUsed(interval);
        }
        return stackless.isSkipping;
    }

    /** Returns the sampler for a function that closes or uses handles. Those of a kind that has been misused get more stacks. */
    public CallSampler closer(Kind kind, String type, String method) {
        return samplers.computeIfAbsent(
                kind.name + " by " + type + '.' + method,
                key -> new CallSampler(
                        sites,
                        kind,
                        stackless(kind, type, method),
                        closeBudget.rate(kind::wasMisused, interval -> false),
                        0));
    }

    private Site stackless(Kind kind, String type, String method) {
        return sites.stackless(kind.name, kind.traits, new StackTraceElement(type, method, null, -1));
    }

    /** Returns a share of the stack budget, for a source that draws its own samples. */
    public StackRate rate(Kind kind) {
        return budget.rate(kind::isGrowing, interval -> false);
    }

    /** Has the uses of a new handle followed: in check mode, and otherwise while its kind is looked at closely. */
    public void follow(Handle handle) {
        if (handle.site.hasStack() && (mode == Mode.CHECK || !handle.kind.isSteady())) {
            handle.trail = follower.begin(handle.id(), handle.kind.name);
        }
    }

    /** The live handles that are objects, or that have an owner. */
    public List<Handle> owned() {
        return table.owned();
    }

    /** Call once a second, to share out the stack budget and to notice changed JFR settings. */
    public void review() {
        Clock.tick();
        for (Kind kind : kinds.values()) {
            kind.review();
        }
        budget.review();
        closeBudget.review();
        follower.review();
        table.review();
        refreshEvents();
    }

    private void refreshEvents() {
        if (table.refreshEvents()) {
            kinds.values().forEach(Kind::recordAll);
        }
    }

    /** Call when a chunk has begun, and perhaps a recording with it. */
    public void beginChunk() {
        sites.beginChunk();
        refreshEvents();
        writers.forEach(SnapshotWriter::beginChunk);
    }

    /** The JVM is ending, and the next snapshot is the last. This may take a third of a second. */
    public void finish() {
        writers.forEach(SnapshotWriter::finish);
    }

    /** Counts every record, which takes time in proportion to their number. */
    public LedgerView view() {
        Map<Kind, Census> censuses = new HashMap<>();
        Function<Kind, Census> censusOf = kind -> censuses.computeIfAbsent(kind, key -> new Census());
        Map<Site, Census.Row> late = new HashMap<>();
        synchronized (table) {
            table.count(censusOf);
            for (Kind kind : kinds.values()) {
                kind.countLost(censusOf.apply(kind));
                late.putAll(kind.late().rows);
            }
        }
        List<LedgerView.KindTotals> totals = new ArrayList<>();
        Map<Site, Census.Row> live = new HashMap<>();
        for (Kind kind : kinds.values()) {
            Census census = censusOf.apply(kind);
            kind.complete(census);
            live.putAll(census.rows);
            if (census.opened > 0) {
                long count = Math.min(census.live(), census.opened);
                totals.add(
                        new LedgerView.KindTotals(kind, census.opened, count, census.untracked, census.closedUnseen));
            }
        }
        Census.Row none = new Census.Row();
        List<LedgerView.SiteCounts> counts = Stream.of(
                        sites.all().stream().filter(site -> site.opened() > 0),
                        live.keySet().stream(),
                        late.keySet().stream())
                .flatMap(some -> some)
                .distinct()
                .sorted(Comparator.comparingInt(site -> site.id))
                .map(site ->
                        LedgerView.SiteCounts.of(site, live.getOrDefault(site, none), late.getOrDefault(site, none)))
                .toList();
        return new LedgerView(
                List.copyOf(totals), withoutStragglers(counts), faults.all(), coverage.entries(), bytes());
    }

    /**
     * Any program has a few descriptors and generated classes from each of hundreds of stacks, which would only fill
     * the recording. One line may leak descriptors for many callers, but a framework defines classes for all of them.
     */
    private static List<LedgerView.SiteCounts> withoutStragglers(List<LedgerView.SiteCounts> all) {
        Function<Site, Object> crowd =
                site -> site.traits.family() == KindTraits.Family.CLASS ? site : site.kind + site.line;
        Map<Object, Long> sizes = new HashMap<>();
        all.stream()
                .filter(counts -> counts.site().traits.family().comesInCrowds())
                .forEach(counts ->
                        sizes.merge(crowd.apply(counts.site()), counts.row().live + counts.late().live, Long::sum));
        return all.stream()
                .filter(counts -> !counts.site().traits.family().comesInCrowds()
                        || sizes.get(crowd.apply(counts.site()))
                                >= (counts.site().hasStack() ? LEAST_CROWD : MORE_THAN_THE_JVMS_OWN))
                .toList();
    }

    /** The number of live handles of all kinds. */
    public long live() {
        long live = 0;
        for (Kind kind : kinds.values()) {
            live += kind.live();
        }
        return live;
    }

    /** The heap that handles and sites take. */
    public long bytes() {
        return table.bytes() + sites.bytes();
    }
}
