package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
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
import io.nativescope.terms.Part;
import io.nativescope.terms.Shortage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is known of one JVM. Each part gathers its own events, and the rules judge the parts. */
public final class Jvm {
    private static final String ALLOCATION_SAMPLE = "jdk.ObjectAllocationSample";

    private static final Duration LONG_JOB = Duration.ofMinutes(10);

    private final Router router = new Router();
    private final Stacks stacks;
    private final boolean hasAgent;
    private final Map<Long, Stack> sites = new HashMap<>();
    private final Map<Long, String> jars = new HashMap<>();
    private final Map<Long, String> nativeStacks = new HashMap<>();
    private final Set<Long> sitesOfUses = new HashSet<>();
    private final Map<String, Latest<Watched>> coverage = new TreeMap<>();
    private final SortedSet<String> privateEvents = new TreeSet<>();
    private final Handles handles = new Handles(router);
    private final RecordedFaults faults;
    private final LongSections sections = new LongSections(router);
    private final Waits waits = new Waits(router);
    private final Heap heap = new Heap(router);
    private final ProcessMemory process = new ProcessMemory(router);
    private final Blocks blocks = new Blocks(router);
    private final Bounds bounds = new Bounds(router);
    private final ThreadStarts threads = new ThreadStarts(router);
    private final Deadlocks deadlocks = new Deadlocks(router);
    private final Death death = new Death(router);
    private final Spans longSections = new Spans();
    private final Spans collections = new Spans();

    private AgentEvents.Jvm identity = new AgentEvents.Jvm(0, "", -1, "", "", "", "", false, "");

    private String collector = "";
    private int rank = -1;

    private long start = Long.MAX_VALUE;
    private long end;
    private long tests;

    /** {@code faultEvents} are the names of the events that record a wrong call. */
    public Jvm(Stacks stacks, boolean hasAgent, Collection<String> faultEvents) {
        this.stacks = stacks;
        this.hasAgent = hasAgent;
        faults = new RecordedFaults(router, faultEvents);
        router.on(AgentEvents.Jvm.class, this::identify)
                .on(AgentEvents.Site.class, this::addSite)
                .on(AgentEvents.OwnCode.class, event -> stacks.addOwnCode(event.names()))
                .on(AgentEvents.Snapshot.class, event -> tests = Math.max(tests, event.tests()))
                .on(AgentEvents.Coverage.class, this::addCoverage)
                .on(AgentEvents.ArrayPin.class, event -> longSections.add(event.site(), event.time(), event.duration()))
                .on(
                        JdkEvents.GarbageCollection.class,
                        event -> collections.add(event.name(), event.time(), event.duration()));
        JdkEvents.PRIVATE.forEach(type -> router.onAny(type, () -> privateEvents.add(type)));
    }

    /** The names of the events that it takes. */
    public Set<String> eventTypes() {
        return router.types();
    }

    public void accept(Event event) {
        // Reading the time of millions of samples would take long, and the other events give the same span.
        if (!event.type().equals(ALLOCATION_SAMPLE) && !event.type().equals(AgentEvents.FATE)) {
            long time = event.time();
            start = Math.min(start, time);
            end = Math.max(end, time);
        }
        router.accept(event);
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

    private void addSite(AgentEvents.Site event) {
        sites.computeIfAbsent(
                event.siteId(), id -> stacks.parse(event.stack(), event.site(), event.caller(), event.tests()));
        if (!event.nativeStack().isEmpty()) {
            nativeStacks.put(event.siteId(), event.nativeStack());
        }
        if (event.lastUse()) {
            sitesOfUses.add(event.siteId());
        }
        if (!event.jar().isEmpty()) {
            jars.put(event.siteId(), event.jar());
        }
    }

    private void addCoverage(AgentEvents.Coverage event) {
        coverage.computeIfAbsent(event.subject(), subject -> new Latest<>())
                .offer(
                        event.time(),
                        new Watched(
                                event.subject(), event.status(), event.detail(), event.unmatched(), event.failed()));
    }

    private void identify(AgentEvents.Jvm event) {
        identity = event;
        rank = Math.max(rank, (int) event.rank());
        collector = event.collector().isEmpty() ? collector : event.collector();
    }

    public RecordedJvm describe() {
        MemoryAccount memory = account();
        Ending ending = ending();
        return new RecordedJvm(
                identity.pid() != 0 ? identity.pid() : death.pid(),
                identity.host(),
                rank,
                identity.program(),
                identity.javaVersion(),
                collector,
                identity.mode(),
                identity.attached(),
                identity.module(),
                tests,
                // A damaged file may have given no event with a time.
                Instant.ofEpochMilli(Math.min(start, end)),
                Instant.ofEpochMilli(end),
                memory.failures().isEmpty() || ending.equals(Ending.OUT_OF_MEMORY)
                        ? ending
                        : new Ending(ending.id(), ending.words() + ", after an OutOfMemoryError"),
                coverage.values().stream().map(Latest::value).toList(),
                handles.totals(),
                sections.totals(),
                List.copyOf(privateEvents),
                new Timeline(handles.tracks(this::stack), longSections.inOrder(), collections.inOrder()),
                memory);
    }

    public MemoryAccount account() {
        return new MemoryAccount(
                process.resident().points(),
                heap.afterCollection().points(),
                process.direct().points(),
                process.handles().points(),
                heap.large(),
                heap.failures(),
                Stream.of(Part.values())
                        .collect(Collectors.toMap(
                                part -> part, part -> process.part(part).points())),
                process.libraries(),
                process.limit());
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
        return sites.keySet().stream()
                .filter(id -> !blocks.hasSite(id) && !handles.comesByChance(id) && !sitesOfUses.contains(id))
                .map(sites::get);
    }

    public Deadlocks deadlocks() {
        return deadlocks;
    }

    public Stack stack(long siteId) {
        return sites.getOrDefault(siteId, Stack.UNKNOWN);
    }

    public List<NativeFrame> nativeStack(long siteId) {
        return NativeFrame.parse(nativeStacks.getOrDefault(siteId, ""));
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
        return Optional.ofNullable(jars.get(siteId));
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
        return Duration.ofMillis(Math.max(0, end - start));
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
        return death.ending();
    }

    public int rank() {
        return rank;
    }

    public long start() {
        return start;
    }

    public long end() {
        return end;
    }
}
