package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.CoarseRule;
import io.nativescope.analysis.rule.Crowd;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.rule.Urgency;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Series;
import io.nativescope.terms.Figures;
import io.nativescope.terms.Frame;
import io.nativescope.terms.Part;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Threads, each of which has a stack outside the heap. */
public final class ThreadLeakRule extends CoarseRule {
    private static final Threshold THREAD_GROWTH = Threshold.count(
            "thread-growth", "Least growth of threads", "The least rise in the number of threads that is growth.", 50);

    /** In a service, threads from one line are shown from this part of the least growth. */
    private static final int EARLY_SHARE = 5;

    private static final int LEAST_BURST = 2;
    private static final String END_THEM =
            "Shut down the executor, timer or client that this line makes, or share one. Give a pool a limit.";

    public ThreadLeakRule() {
        super(
                new About(
                        "thread-leak",
                        "Thread leak",
                        "The number of threads keeps growing or, in check mode, a line leaves hundreds at the end.",
                        Area.MEMORY,
                        Harm.WASTES,
                        Needs.SEVERAL_SNAPSHOTS),
                Net.JVM,
                THREAD_GROWTH,
                HeapGrowthRule.MEMORY_TIME,
                Crowd.MIN_LEFT,
                Urgency.LASTING);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits, List<Draft> finer) {
        List<Draft> left = jvm.wasCheckedToTheEnd() ? left(jvm, limits.value(Crowd.MIN_LEFT)) : List.of();
        List<Draft> drafts = left.isEmpty() ? growing(jvm, limits) : left;
        for (Draft attached : finer) {
            if (attached.kind.equals("jni.attached-thread")
                    && drafts.size() == 1
                    && drafts.get(0).stack.frames().isEmpty()
                    && 2 * attached.count >= drafts.get(0).count
                    && attached.severity.compareTo(drafts.get(0).severity) <= 0) {
                attached.explains += drafts.get(0).explains;
                return List.of();
            }
        }
        return drafts;
    }

    /** The threads of a pool that has a maximum are no leak, and the process's figure leaves those out. */
    private List<Draft> left(Jvm jvm, long many) {
        List<Ranking.Row<List<Frame>>> sites =
                jvm.process().overWholeLife(Figures.THREADS).last() >= many
                        ? jvm.threads().bySite(0)
                        : List.of();
        Map<Optional<Frame>, Long> byLine = sites.stream()
                .collect(Collectors.toMap(row -> jvm.owned(row.stack()).lead(), Ranking.Row::weight, Long::sum));
        return sites.stream()
                .filter(row -> byLine.get(jvm.owned(row.stack()).lead()) >= many)
                .map(row -> {
                    Draft draft = new Draft(
                            this,
                            Severity.WARNING,
                            "jvm.thread",
                            row.stack(),
                            row.weight(),
                            Draft.passive("thread", "never ended"));
                    draft.evidence.add("started here, and still alive at the end");
                    draft.explains = row.weight() << 20;
                    draft.advice = END_THEM;
                    return draft;
                })
                .toList();
    }

    private List<Draft> growing(Jvm jvm, Thresholds limits) {
        long least = limits.value(THREAD_GROWTH);
        Series threads = jvm.process().overWholeLife(Figures.THREADS);
        return Growth.find(threads, 0, least)
                .or(() -> jvm.isService() ? early(jvm, threads, least / EARLY_SHARE) : Optional.empty())
                .filter(growth -> growth.over().compareTo(limits.time(HeapGrowthRule.MEMORY_TIME)) >= 0)
                .map(growth -> draft(
                        jvm,
                        threads,
                        growth,
                        growth.rise() >= least ? Urgency.ofThreads(jvm, limits, growth) : Urgency.TOO_FEW))
                .stream()
                .toList();
    }

    /** The threads of one line show a few bursts sooner than the total does, among which others come and go. */
    private static Optional<Growth> early(Jvm jvm, Series all, long least) {
        long period = jvm.growthJudge().period();
        Stream<Series> lines = jvm.threads().bySite(0).stream()
                .filter(row -> row.weight() >= least)
                .map(row -> jvm.threads().unpooledOf(row.key()));
        return Stream.concat(Stream.of(all), lines)
                .flatMap(threads -> Growth.findInCounts(threads, jvm.end(), LEAST_BURST, period).stream())
                .filter(growth -> growth.rise() >= least
                        && 2 * growth.riseOf(all) >= growth.rise()
                        && starter(jvm, growth).isPresent())
                .findFirst();
    }

    /** The recording may have lost its first chunks, so the line need not have most of the threads. */
    private static Optional<Stack> starter(Jvm jvm, Growth growth) {
        double recorded =
                Math.min(1, (double) jvm.span().toMillis() / growth.over().toMillis());
        return jvm.threads().bySite(growth.since()).stream()
                .findFirst()
                .filter(row -> row.weight() > 1 && 10 * row.weight() >= recorded * growth.rise())
                .map(Ranking.Row::stack);
    }

    private Draft draft(Jvm jvm, Series threads, Growth growth, Urgency urgency) {
        Optional<Stack> starter = starter(jvm, growth);
        Draft draft = new Draft(
                this,
                urgency.severity(),
                "jvm.thread",
                starter.orElse(Stack.UNKNOWN),
                growth.rise(),
                Draft.piling("thread"));
        draft.suspect(growth);
        draft.evidence.add(growth.inCounts());
        draft.evidence.add(
                starter.isPresent()
                        ? "most were started here"
                        : "no Java line was seen to start them, so native code may have");
        urgency.explainIn(draft);
        draft.details.put("growthPerSecond", Math.round(growth.perSecond() * 1000) / 1000.0);
        draft.estimated = true;
        draft.trend = threads.points();
        draft.bytes = Math.max(0, growth.riseOf(jvm.process().overWholeLife(Part.THREAD_STACKS.id())));
        // The JVM and the allocator keep something for each thread too.
        draft.explains = jvm.process().isHooked() ? draft.bytes + growth.rise() * (256 << 10) : growth.rise() << 20;
        draft.advice = starter.isPresent()
                ? END_THEM
                : "See from their names in a thread dump which library starts them, and close or share its clients.";
        return draft;
    }
}
