package io.nativescope.analysis;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.Exactness;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.jvm.SiteBlocks;
import io.nativescope.analysis.jvm.SiteHandles;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.rule.CoarseRule;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Places;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.stack.Stacks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers events into findings. Give a {@link #source} every event whose type it {@link #wants}, then ask for the {@link #report}. */
public final class Analysis {
    private static final List<String> FAULT_EVENTS =
            Rules.ALL.stream().flatMap(rule -> rule.faultEvents().stream()).toList();
    private static final Set<String> WANTED =
            new Jvm(new Stacks(List.of()), true, FAULT_EVENTS, Window.ALL).eventTypes();

    private static final List<Rule> FINEST_FIRST = Rules.ALL.stream()
            .sorted(Comparator.comparing(
                    rule -> rule instanceof CoarseRule coarse ? coarse.net().ordinal() : -1))
            .toList();

    private static final long LONGEST_EXIT_MILLIS = 60_000;

    private final Map<Long, Jvm> jvms = new HashMap<>();
    private final List<Jvm> withoutAgent = new ArrayList<>();
    private final Stacks stacks;
    private final Window window;

    public Analysis() {
        this(List.of(), Window.ALL);
    }

    /**
     * @param ownPackages if there are any, they are the application's code, whatever the agent took for it
     * @param window all is judged as it stood at this window's end, and what had not changed since its start is left out
     */
    public Analysis(List<String> ownPackages, Window window) {
        stacks = new Stacks(ownPackages);
        this.window = window;
    }

    public Window window() {
        return window;
    }

    /** The names of the events that it takes. */
    public static Set<String> eventTypes() {
        return WANTED;
    }

    public boolean wants(String type) {
        return WANTED.contains(type);
    }

    public Source source() {
        return new Source(this);
    }

    /** Adds a crash log, or what else is known of how a JVM fares. Call it after all recordings. */
    public void addFate(Event fate) {
        jvmOf(fate).accept(fate);
    }

    /** A log that names no JVM goes with one of the same process id that did not end well, or had only just ended. */
    Jvm jvmOf(Event crash) {
        long id = AgentEvents.jvmOf(crash);
        return id != 0
                ? jvm(id)
                : jvms.values().stream()
                        .filter(jvm -> jvm.pid() == AgentEvents.pidOf(crash)
                                && jvm.death().log().isEmpty())
                        .filter(jvm -> jvm.ending().isDeath()
                                || jvm.ending().equals(Ending.UNKNOWN)
                                || jvm.start() < crash.time()
                                        && Math.abs(crash.time() - jvm.end()) < LONGEST_EXIT_MILLIS)
                        .max(Comparator.comparing(Jvm::start))
                        .orElseGet(this::jvmWithoutAgent);
    }

    public Report report(Thresholds thresholds) {
        Map<Jvm, Identity> inOrder = identities();
        Findings findings =
                new Findings(stacks, allJvms().flatMap(Jvm::repeatableStacks).collect(Collectors.toSet()));
        Set<List<Object>> earlier = new HashSet<>();
        inOrder.forEach((jvm, identity) -> judge(jvm, thresholds).forEach(draft -> {
            if (draft.partBeforeWindow < 1) {
                findings.add(draft, identity);
            } else if (draft.severity == Severity.WARNING) {
                earlier.add(List.of(draft.rule, draft.kind, draft.stack.lead()));
            }
        }));
        return new Report(
                inOrder.keySet().stream()
                        .filter(Jvm::wasRecorded)
                        .map(jvm -> jvm.describe(inOrder.get(jvm)))
                        .toList(),
                findings.worstFirst(),
                window,
                earlier.size());
    }

    /** Every JVM that had the agent, including those that crashed before they had recorded anything. */
    public List<RecordedJvm> jvms() {
        return ofEachWithAgent((jvm, identity) -> Stream.of(jvm.describe(identity)));
    }

    /** How many JVMs had the agent, in the window or not. */
    public int jvmsAtAnyTime() {
        return jvms.size();
    }

    /** The JVMs that ran in the window and took no snapshot in it, so that nothing can be seen to change. */
    public List<Identity> unseenInWindow() {
        Predicate<Jvm> isUnseen = jvm -> jvm.handles().lastTime() < Math.max(1, window.from());
        // One that has only just started has had no time for a snapshot, and takes nothing away from the others.
        boolean areAllUnseen = !window.equals(Window.ALL) && allJvms().allMatch(isUnseen);
        return ofEachWithAgent((jvm, identity) -> Stream.of(identity)
                .filter(any -> isUnseen.test(jvm)
                        && jvm.ending().equals(Ending.RUNNING)
                        && (areAllUnseen || jvm.start() < window.from())));
    }

    /** Every site's handles, in every JVM. */
    public List<SiteHandles> handlesBySite() {
        return ofEachWithAgent((jvm, identity) -> jvm.handles().bySite(identity, jvm::stack, jvm::shares).stream());
    }

    /** The stack of a site in the JVM with this id. */
    public Stack stack(long jvm, long siteId) {
        return jvms.containsKey(jvm) ? jvms.get(jvm).stack(siteId) : Stack.UNKNOWN;
    }

    /** The event's own native stack, or else that of most of its site's blocks. */
    public List<NativeFrame> nativeStack(AgentEvents.AtSite at) {
        return at.blocks() > 0 && jvms.containsKey(at.jvm())
                ? jvms.get(at.jvm()).blocks().mainStack(at.siteId())
                : NativeFrame.parse(at.nativeStack());
    }

    /** Who each JVM is, by the id that its events carry. */
    public Map<Long, Identity> identitiesById() {
        Map<Jvm, Identity> all = identities();
        return jvms.keySet().stream()
                .filter(id -> all.containsKey(jvms.get(id)))
                .collect(Collectors.toMap(id -> id, id -> all.get(jvms.get(id))));
    }

    /** The same stack, with the application's first line as its caller. Ask only when all events have been read. */
    public Stack owned(Stack stack) {
        return stacks.owned(stack);
    }

    /** Names the stacks of all sites. */
    public Places places() {
        return new Places(stacks.all());
    }

    /** Every site's live blocks, in every JVM. */
    public List<SiteBlocks> blocksBySite() {
        return ofEachWithAgent((jvm, identity) -> jvm.blocks().live().stream().map(site -> {
            AgentEvents.BlockSnapshot last = site.last();
            return new SiteBlocks(
                    identity,
                    last.kind(),
                    last.library(),
                    jvm.stack(last.siteId()),
                    Exactness.of(last, !jvm.isChecking()),
                    jvm.blocks().gains(site));
        }));
    }

    /** Every JVM's memory, with or without the agent. */
    public List<MemoryAccount> accounts() {
        return allJvms().map(Jvm::account).toList();
    }

    static Stream<Draft> judge(Jvm jvm, Thresholds thresholds) {
        List<Draft> drafts = new ArrayList<>();
        for (Rule rule : FINEST_FIRST) {
            Thresholds limits = thresholds.of(rule);
            drafts.addAll(
                    rule instanceof CoarseRule coarse
                            ? coarse.judge(jvm, limits, List.copyOf(drafts))
                            : rule.judge(jvm, limits));
        }
        return drafts.stream().filter(draft -> !draft.rule.isBuildTools(jvm.program(), draft));
    }

    Jvm jvm(long id) {
        return jvms.computeIfAbsent(id, key -> new Jvm(stacks, true, FAULT_EVENTS, window));
    }

    Jvm jvmWithoutAgent() {
        Jvm jvm = new Jvm(stacks, false, FAULT_EVENTS, window);
        withoutAgent.add(jvm);
        return jvm;
    }

    private Stream<Jvm> allJvms() {
        return Stream.concat(jvms.values().stream(), withoutAgent.stream()).filter(Jvm::meetsWindow);
    }

    /** In the order of ranks, and then of time. */
    private Map<Jvm, Identity> identities() {
        return Identity.apart(allJvms()
                .sorted(Comparator.comparing(Jvm::rank).thenComparing(Jvm::start))
                .toList());
    }

    private <T> List<T> ofEachWithAgent(BiFunction<Jvm, Identity, Stream<T>> parts) {
        return identities().entrySet().stream()
                .filter(each -> each.getKey().hasAgent())
                .flatMap(each -> parts.apply(each.getKey(), each.getValue()))
                .toList();
    }
}
