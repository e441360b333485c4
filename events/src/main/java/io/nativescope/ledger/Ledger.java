package io.nativescope.ledger;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.sampling.Sampler;
import io.nativescope.ledger.sampling.StackBudget;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.ledger.tables.CallEvents;
import io.nativescope.ledger.tables.HandleMemory;
import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.ledger.tables.MemoryBudget;
import io.nativescope.ledger.tables.ObjectTable;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Everything that one JVM knows about its native resources. */
public final class Ledger {
    private final Mode mode;
    private final Coverage coverage = new Coverage();
    private final HandleMemory handleMemory;
    private final MemoryBudget siteMemory;
    private final Sites sites;
    private final FaultCounts faults = new FaultCounts();
    private final StackBudget budget;

    /** Apart from the other, so that no leak goes without its stack for the sake of a close. */
    private final StackBudget closeBudget;

    private final Map<String, Kind> kinds = new ConcurrentHashMap<>();
    private final Map<String, Opener> openers = new ConcurrentHashMap<>();
    private final List<SnapshotWriter> writers = new CopyOnWriteArrayList<>();
    private final CallEvents callEvents = new CallEvents();
    private final LibraryMemory libraries = new LibraryMemory();

    /** Makes a ledger that keeps at most {@code maxBytes} of heap: a quarter for sites, the rest for handles. */
    public Ledger(Mode mode, long maxBytes) {
        this.mode = mode;
        handleMemory =
                new HandleMemory(maxBytes - maxBytes / 4, why -> coverage.set("handles", Coverage.Status.DROPPED, why));
        siteMemory = new MemoryBudget(
                maxBytes / 4,
                () -> coverage.set(
                        "stacks",
                        Coverage.Status.DROPPED,
                        "too many sites; later ones have no stack (raise max-memory)"));
        sites = new Sites(siteMemory::take, mode == Mode.CHECK);
        budget = new StackBudget(mode);
        closeBudget = new StackBudget(mode);
    }

    /** The cap for a ledger in this JVM: a sixteenth of the heap, from 1 MB to 64 MB. */
    public static long defaultMaxBytes() {
        return Math.max(1 << 20, Math.min(Runtime.getRuntime().maxMemory() / 16, 64 << 20));
    }

    /** Returns the kind of this name, which the first call describes. */
    public Kind kind(String name, String noun, String advice, KindTraits traits) {
        return kinds.computeIfAbsent(
                name, key -> new Kind(name, noun, advice, traits, sites.stackless(name, traits, null)));
    }

    public Optional<Kind> kindNamed(String name) {
        return Optional.ofNullable(kinds.get(name));
    }

    /** Makes a table for one space of ids. Two copies of a library give out the same ids, so each has its own. */
    public HandleTable table(Kind kind) {
        HandleTable table = new HandleTable(kind, handleMemory, callEvents);
        kind.add(table);
        return table;
    }

    public ObjectTable objectTable(Kind kind) {
        ObjectTable table = new ObjectTable(kind, handleMemory, callEvents);
        kind.add(table);
        return table;
    }

    /** Takes memory for handles that are kept elsewhere, and returns whether the cap allowed it. */
    public boolean reserve(long bytes) {
        return handleMemory.take(bytes);
    }

    /** Returns memory that {@link #reserve} gave. */
    public void giveBack(long bytes) {
        handleMemory.giveBack(bytes);
    }

    /** Returns the opener for the function {@code type.method}. */
    public Opener opener(Kind kind, String type, String method) {
        return openers.computeIfAbsent(
                kind.name() + ' ' + type + '.' + method,
                key -> new Opener(sites, stackless(kind, type, method), sampler(kind), true));
    }

    /** Returns what takes the stacks of a function's closes. Those of a kind that has been misused get more. */
    public Opener closer(Kind kind, String type, String method) {
        return openers.computeIfAbsent(
                kind.name() + " by " + type + '.' + method,
                key -> new Opener(sites, stackless(kind, type, method), closeBudget.sampler(kind::wasMisused), false));
    }

    private Site stackless(Kind kind, String type, String method) {
        return sites.stackless(kind.name(), kind.traits(), new StackTraceElement(type, method, null, -1));
    }

    /** Returns a share of the stack budget, for a source of handles that draws its own samples. */
    public Sampler sampler(Kind kind) {
        return budget.sampler(kind::isGrowing);
    }

    public void add(SnapshotWriter writer) {
        writers.add(writer);
    }

    /** Call once a second, to share out the stack budget and to notice changed JFR settings. */
    public void review() {
        Clock.tick();
        for (Kind kind : kinds.values()) {
            kind.review();
        }
        budget.review();
        closeBudget.review();
        callEvents.refresh();
    }

    /** Call when a chunk has begun, and perhaps a recording with it. */
    public void beginChunk() {
        sites.beginChunk();
        callEvents.refresh();
        writers.forEach(SnapshotWriter::beginChunk);
    }

    /** The JVM is ending, and the next snapshot is the last. This may take a third of a second. */
    public void finish() {
        writers.forEach(SnapshotWriter::finish);
    }

    /** Counts every live handle, which takes time in proportion to their number. */
    public LedgerView view() {
        List<LedgerView.KindTotals> totals = new ArrayList<>();
        Map<Site, Census.Row> live = new HashMap<>();
        Map<Site, Census.Row> late = new HashMap<>();
        for (Kind kind : kinds.values()) {
            Census census = kind.census(sites);
            live.putAll(census.rows());
            late.putAll(census.lateRows());
            if (census.opened() > 0) {
                totals.add(new LedgerView.KindTotals(
                        kind.name(),
                        kind.noun(),
                        kind.advice(),
                        kind.traits(),
                        census.opened(),
                        census.live(),
                        census.untracked(),
                        kind.closedUnseen()));
            }
        }
        List<LedgerView.SiteCounts> counts = new ArrayList<>();
        Census.Row none = new Census.Row();
        for (int id = 0; id < sites.count(); id++) {
            Site site = sites.byId(id);
            if (site.opened() > 0 || live.containsKey(site) || late.containsKey(site)) {
                counts.add(
                        LedgerView.SiteCounts.of(site, live.getOrDefault(site, none), late.getOrDefault(site, none)));
            }
        }
        return new LedgerView(List.copyOf(totals), List.copyOf(counts), faults.views(), coverage.entries(), bytes());
    }

    public Mode mode() {
        return mode;
    }

    public Sites sites() {
        return sites;
    }

    public LibraryMemory libraries() {
        return libraries;
    }

    public FaultCounts faults() {
        return faults;
    }

    public Coverage coverage() {
        return coverage;
    }

    public List<SnapshotWriter> writers() {
        return Collections.unmodifiableList(writers);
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
        return handleMemory.used() + siteMemory.used();
    }
}
