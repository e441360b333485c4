package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.RecordedJvm.Watched;
import io.nativescope.analysis.memory.Blocks;
import io.nativescope.analysis.memory.Bounds;
import io.nativescope.analysis.memory.Heap;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.memory.ProcessMemory;
import io.nativescope.analysis.memory.ThreadStarts;
import io.nativescope.analysis.site.GrowthJudge;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.stack.Stacks;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.terms.Mode;
import io.nativescope.terms.Shortage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What is known of one JVM. Each part gathers its own events, and the rules judge the parts. */
public final class Jvm {

    private static final Duration LONG_JOB = Duration.ofMinutes(10);

    private final Router router;
    private final Stacks stacks;
    private final boolean hasAgent;
    private final Lifetime lifetime;
    private final RecordedSites sites;
    private final Map<String, Latest<Watched>> coverage = new TreeMap<>();
    private final SortedSet<String> privateEvents = new TreeSet<>();
    private final Handles handles;
    private final RecordedFaults faults;
    private final LongSections sections;
    private final Waits waits;
    private final Heap heap;
    private final ProcessMemory process;
    private final Blocks blocks;
    private final Bounds bounds;
    private final ThreadStarts threads;
    private final Deadlocks deadlocks;
    private final Death death;
    private final Spans longSections = new Spans();
    private final Spans collections = new Spans();
    private AgentEvents.Jvm identity = new AgentEvents.Jvm(0, "", -1, "", "", "", "", false, "", "", "");
    private String collector = "";
    private int rank = -1;
    private long tests;

    /** {@code faultEvents} are the names of the events that record a wrong call. */
    public Jvm(Stacks stacks, boolean hasAgent, Collection<String> faultEvents, Window window) {
        this.stacks = stacks;
        this.hasAgent = hasAgent;
        router = new Router(window);
        lifetime = new Lifetime(window);
        sites = new RecordedSites(router, stacks);
        handles = new Handles(router);
        faults = new RecordedFaults(router, faultEvents);
        sections = new LongSections(router);
        waits = new Waits(router);
        heap = new Heap(router);
        process = new ProcessMemory(router);
        blocks = new Blocks(router);
        bounds = new Bounds(router);
        threads = new ThreadStarts(router);
        deadlocks = new Deadlocks(router);
        death = new Death(router);
        router.on(AgentEvents.Jvm.class, this::identify)
                .on(AgentEvents.OwnCode.class, event -> stacks.addOwnCode(event.names()))
                .on(AgentEvents.Snapshot.class, event -> tests = Math.max(tests, event.tests()))
                .on(AgentEvents.Coverage.class, this::addCoverage)
                .inWindow(
                        AgentEvents.ArrayPin.class,
                        event -> longSections.add(event.site(), event.time(), event.duration()))
                .inWindow(
                        JdkEvents.GarbageCollection.class,
                        event -> collections.add(event.name(), event.time(), event.duration()));
        JdkEvents.PRIVATE.forEach(type -> router.onAny(type, () -> privateEvents.add(type)));
    }

    /** The names of the events that it takes. */
    public Set<String> eventTypes() {
        return router.types();
    }

    public void accept(Event event) {
        if (lifetime.takes(event)) {
            router.accept(event);
        }
    }

    /** Whether it ran at some time in the window. */
    public boolean meetsWindow() {
        return lifetime.meetsWindow(ending());
    }

    public Death death() {
        return death;
    }

    /** A stack that is written as in an {@link AgentEvents.Site}. */
    public Stack stack(String frames, String site, String caller) {
        return stacks.parse(frames, site, caller, "");
    }

    /** Whether it is known from a recording, and not only from a crash log. */
    public boolean wasRecorded() {
        return hasAgent && (!death.wasToldOf() || identity.pid() != 0);
    }

    public long pid() {
        return identity.pid();
    }

    private void addCoverage(AgentEvents.Coverage event) {
        coverage.computeIfAbsent(event.subject(), subject -> new Latest<>())
                .offer(
                        event.time(),
                        new Watched(
                                event.subject(), event.status(), event.detail(), event.unmatched(), event.failed()));
    }

    private void identify(AgentEvents.Jvm event) {
        // An attach may name the service later, and events come in no order.
        identity = event.service().isEmpty() && event.labels().isEmpty() && identity.pid() != 0 ? identity : event;
        rank = Math.max(rank, (int) event.rank());
        collector = event.collector().isEmpty() ? collector : event.collector();
    }

    public Identity identity() {
        return Identity.of(identity, identity.pid() != 0 ? identity.pid() : death.pid(), rank);
    }

    /** {@code named} is its identity among the JVMs of a report. */
    public RecordedJvm describe(Identity named) {
        MemoryAccount memory = account();
        Ending ending = ending();
        return new RecordedJvm(
                named,
                identity.program(),
                identity.javaVersion(),
                collector,
                identity.mode(),
                identity.attached(),
                identity.module(),
                tests,
                lifetime.startInWindow(),
                Instant.ofEpochMilli(end()),
                memory.failures().isEmpty() || ending.equals(Ending.OUT_OF_MEMORY)
                        ? ending
                        : new Ending(
                                ending.id(),
                                ending.words()
                                        + (memory.failures().get(0).lackedDescriptors()
                                                ? ", after it ran out of file descriptors"
                                                : ", after an OutOfMemoryError")),
                coverage.values().stream().map(Latest::value).toList(),
                handles.totals(),
                sections.totals(),
                List.copyOf(privateEvents),
                new Timeline(handles.tracks(this::stack), longSections.inOrder(), collections.inOrder()),
                memory);
    }

    public MemoryAccount account() {
        return process.account(heap);
    }

    public Handles handles() {
        return handles;
    }

    public RecordedFaults faults() {
        return faults;
    }

    public LongSections sections() {
        return sections;
    }

    public Waits waits() {
        return waits;
    }

    public Heap heap() {
        return heap;
    }

    public ProcessMemory process() {
        return process;
    }

    public Blocks blocks() {
        return blocks;
    }

    public Bounds bounds() {
        return bounds;
    }

    public GrowthJudge growthJudge() {
        return new GrowthJudge(handles.lastTime(), handles.period());
    }

    public ThreadStarts threads() {
        return threads;
    }

    /** The stacks of the sites that every run records. Those of blocks, buffers, crowds and uses depend on chance and on the collector. */
    public Stream<Stack> repeatableStacks() {
        return sites.idsButOfUses()
                .filter(id -> !blocks.hasSite(id) && !handles.comesByChance(id))
                .map(sites::stack);
    }

    public Deadlocks deadlocks() {
        return deadlocks;
    }

    public Stack stack(long siteId) {
        return sites.stack(siteId);
    }

    public List<NativeFrame> nativeStack(long siteId) {
        return sites.nativeStack(siteId);
    }

    public List<HandleShare> shares(AgentEvents.HandleSnapshot site) {
        return HandleShare.of(site, ending().endedByItself(), this::stack);
    }

    /** A stack from one of the JDK's events, with the application's first line as its caller. */
    public Stack owned(Stack stack) {
        return stacks.owned(stack);
    }

    /** Whether the line that a stack leads with is the application's. */
    public boolean leadsWithOwnCode(Stack stack) {
        return stack.caller().isPresent() || stack.site().filter(stacks::isOwn).isPresent();
    }

    /** The library that holds a site's code, if it is not the program's own. */
    public Optional<String> jar(long siteId) {
        return sites.jar(siteId);
    }

    public boolean wasAttachedTo() {
        return identity.attached();
    }

    public boolean hasAgent() {
        return hasAgent;
    }

    /** The main class or jar. */
    public String program() {
        return identity.program();
    }

    /** Empty if it is not known. */
    public String collector() {
        return collector;
    }

    /** As in 17, or 0 if it is not known. */
    public int javaFeature() {
        Matcher digits = Pattern.compile("\\d{1,3}").matcher(identity.javaVersion());
        return digits.lookingAt() ? Integer.parseInt(digits.group()) : 0;
    }

    public boolean isChecking() {
        return identity.mode().equals(Mode.CHECK.toString());
    }

    /** Whether it is meant to run on, unlike a test run or a short job. What grows in a service may only be warming up. */
    public boolean isService() {
        return !isChecking() && tests == 0 && (!ending().endedByItself() || span().compareTo(LONG_JOB) >= 0);
    }

    /** Whether the program was checked to its end, so that what it left it would never have given back. */
    public boolean wasCheckedToTheEnd() {
        return isChecking() && (ending().endedByItself() || ending().equals(Ending.HALT));
    }

    /** The time that the recording covers. */
    public Duration span() {
        return Duration.ofMillis(Math.max(0, end() - start()));
    }

    /** Whether it crashed or ran out of memory. */
    public boolean brokeDown() {
        return ending().wasRecorded() && ending().isDeath() || ranOutOfHeap();
    }

    public boolean ranOutOfHeap() {
        return heap.ranOut()
                || death.log()
                        .filter(log -> Shortage.of(log.outOfMemory()) == Shortage.HEAP)
                        .isPresent();
    }

    public Ending ending() {
        return lifetime.wentOn() ? Ending.RUNNING : death.ending();
    }

    public int rank() {
        return rank;
    }

    public long start() {
        return lifetime.start();
    }

    public long end() {
        return lifetime.end();
    }
}
