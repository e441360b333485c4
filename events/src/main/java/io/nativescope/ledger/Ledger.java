package io.nativescope.ledger;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Everything that one JVM knows about its native resources. */
public final class Ledger {
    private final Mode mode;
    private final Coverage coverage = new Coverage();
    private final HandleMemory handleMemory;
    private final Allowance siteMemory;
    private final Sites sites;
    private final Faults faults;
    private final StackBudget budget;
    private final Map<String, Kind> kinds = new ConcurrentHashMap<>();
    private final List<Contributor> contributors = new CopyOnWriteArrayList<>();
    private final CallEvents callEvents = new CallEvents();
    private final Snapshots snapshots = new Snapshots(this);

    /** Makes a ledger that keeps at most {@code maxBytes} of heap: a quarter for sites, the rest for handles. */
    public Ledger(Mode mode, long maxBytes) {
        this.mode = mode;
        handleMemory = new HandleMemory(maxBytes - maxBytes / 4, coverage);
        siteMemory = new Allowance(
                maxBytes / 4,
                () -> coverage.set(
                        "stacks",
                        Coverage.Status.DROPPED,
                        "too many sites; later ones have no stack (raise max-memory)"));
        sites = new Sites(siteMemory);
        faults = new Faults(sites);
        budget = new StackBudget(mode);
    }

    /** The cap for a ledger in this JVM: a sixteenth of the heap, from 1 MB to 64 MB. */
    public static long defaultMaxBytes() {
        return Math.max(1 << 20, Math.min(Runtime.getRuntime().maxMemory() / 16, 64 << 20));
    }

    /** Returns the kind of this name, which the first call describes. */
    public Kind kind(String name, String noun, String advice) {
        return kinds.computeIfAbsent(name, key -> new Kind(name, noun, advice, sites.stackless(name, null)));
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
        return handleMemory.soft.take(bytes);
    }

    /** Returns memory that {@link #reserve} gave. */
    public void giveBack(long bytes) {
        handleMemory.soft.giveBack(bytes);
    }

    /** Returns the opener for the function {@code type.method}. */
    public Opener opener(Kind kind, String type, String method) {
        return kind.opener(type + '.' + method, () -> {
            Site unsampled = sites.stackless(kind.name(), new StackTraceElement(type, method, null, -1));
            return new Opener(sites, unsampled, budget.sampler(kind));
        });
    }

    /** Returns a share of the stack budget, for a source of handles that draws its own samples. */
    public Sampler sampler(Kind kind) {
        return budget.sampler(kind);
    }

    public void add(Contributor contributor) {
        contributors.add(contributor);
    }

    /** Call once a second, to share out the stack budget and to notice changed JFR settings. */
    public void review() {
        Clock.tick();
        for (Kind kind : kinds.values()) {
            kind.review();
        }
        budget.review();
        callEvents.refresh();
    }

    /** The JVM is ending, and the next snapshot is the last. This may take a third of a second. */
    public void finish() {
        contributors.forEach(Contributor::finish);
    }

    public Mode mode() {
        return mode;
    }

    public Sites sites() {
        return sites;
    }

    public Faults faults() {
        return faults;
    }

    public Coverage coverage() {
        return coverage;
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

    Snapshots snapshots() {
        return snapshots;
    }

    Collection<Kind> kinds() {
        return kinds.values();
    }

    List<Contributor> contributors() {
        return contributors;
    }

    CallEvents callEvents() {
        return callEvents;
    }
}
