package io.nativescope.analysis;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.jvm.SiteBlocks;
import io.nativescope.analysis.jvm.SiteHandles;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.rule.CoarseRule;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Places;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.stack.Stacks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers events into findings. Give a {@link #source} every event whose type it {@link #wants}, then ask for the {@link #report}. */
public final class Analysis {
    private static final List<String> FAULT_EVENTS =
            Rules.ALL.stream().flatMap(rule -> rule.faultEvents().stream()).toList();
    private static final Set<String> WANTED = new Jvm(new Stacks(List.of()), true, FAULT_EVENTS).eventTypes();

    private static final List<Rule> FINEST_FIRST = Rules.ALL.stream()
            .sorted(Comparator.comparing(
                    rule -> rule instanceof CoarseRule coarse ? coarse.net().ordinal() : -1))
            .toList();

    private static final long LONGEST_EXIT_MILLIS = 60_000;

    private final Map<Long, Jvm> jvms = new HashMap<>();
    private final List<Jvm> withoutAgent = new ArrayList<>();
    private final Stacks stacks;

    public Analysis() {
        this(List.of());
    }

    /** If there are any {@code ownPackages}, they are the application's code, whatever the agent took for it. */
    public Analysis(List<String> ownPackages) {
        stacks = new Stacks(ownPackages);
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
        List<Jvm> inOrder = allJvms()
                .sorted(Comparator.comparing(Jvm::rank).thenComparing(Jvm::start))
                .toList();
        Findings findings =
                new Findings(stacks, allJvms().flatMap(Jvm::repeatableStacks).collect(Collectors.toSet()));
        for (Jvm jvm : inOrder) {
            judge(jvm, thresholds).forEach(draft -> findings.add(draft, jvm.rank()));
        }
        return new Report(
                inOrder.stream().filter(Jvm::wasRecorded).map(Jvm::describe).toList(), findings.worstFirst());
    }

    /** Every JVM that had the agent, including those that crashed before they had recorded anything. */
    public List<RecordedJvm> jvms() {
        return jvms.values().stream().map(Jvm::describe).toList();
    }

    /** Every site's handles, in every JVM. */
    public List<SiteHandles> handlesBySite() {
        return jvms.values().stream()
                .flatMap(jvm -> jvm.handles().bySite(jvm::stack, jvm::shares).stream())
                .toList();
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

    /** -1 outside an MPI job. */
    public int rank(long jvm) {
        return jvms.containsKey(jvm) ? jvms.get(jvm).rank() : -1;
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
        return jvms.values().stream()
                .flatMap(jvm -> jvm.blocks().live().stream()
                        .map(SiteSeries::last)
                        .map(last -> new SiteBlocks(
                                last.kind(),
                                last.library(),
                                jvm.stack(last.siteId()),
                                last.isEstimate(),
                                jvm.blocks().shares(last))))
                .toList();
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
        return jvms.computeIfAbsent(id, key -> new Jvm(stacks, true, FAULT_EVENTS));
    }

    Jvm jvmWithoutAgent() {
        Jvm jvm = new Jvm(stacks, false, FAULT_EVENTS);
        withoutAgent.add(jvm);
        return jvm;
    }

    private Stream<Jvm> allJvms() {
        return Stream.concat(jvms.values().stream(), withoutAgent.stream());
    }
}
