package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Part;
import java.util.List;
import java.util.Optional;

/** Threads, each of which has a stack outside the heap. */
public final class ThreadLeakRule extends Rule {
    private static final Threshold THREAD_GROWTH = Threshold.count(
            "thread-growth", "Least growth of threads", "The least rise in the number of threads that is growth.", 50);

    public ThreadLeakRule() {
        super(
                new About(
                        "thread-leak",
                        "Thread leak",
                        "The number of threads keeps growing.",
                        Area.MEMORY,
                        Harm.WASTES,
                        Needs.SEVERAL_SNAPSHOTS),
                THREAD_GROWTH,
                HeapGrowthRule.MEMORY_TIME);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits) {
        return Growth.find(jvm.process().threads(), 0, limits.value(THREAD_GROWTH))
                .filter(growth -> growth.over().compareTo(limits.time(HeapGrowthRule.MEMORY_TIME)) >= 0)
                .map(growth -> draft(jvm, growth))
                .stream()
                .toList();
    }

    private Draft draft(Jvm jvm, Growth growth) {
        // The recording may have lost its first chunks, so the line need not have most of the threads.
        Optional<Stack> starter = jvm.threads().bySite().stream()
                .findFirst()
                .filter(row -> 10 * row.weight() >= growth.rise())
                .map(Ranking.Row::stack);
        Draft draft = new Draft(
                this,
                Severity.WARNING,
                "jvm.thread",
                starter.orElse(Stack.UNKNOWN),
                growth.rise(),
                Draft.passive("thread", "started and never ended"));
        draft.evidence.add("growing " + Words.rate(growth.perSecond()) + " (from " + Words.number(growth.from())
                + " to " + Words.number(growth.to()) + " in " + Words.duration(growth.over()) + ')');
        draft.evidence.add(
                starter.isPresent()
                        ? "most were started here"
                        : "no Java line was seen to start them, so native code may have");
        draft.details.put("growthPerSecond", Math.round(growth.perSecond() * 1000) / 1000.0);
        draft.estimated = true;
        draft.trend = jvm.process().threads().points();
        draft.bytes = Math.max(0, Point.rise(growth.during(jvm.process().part(Part.THREAD_STACKS))));
        // The JVM and the allocator keep something for each thread too.
        draft.explains = jvm.process().isHooked() ? draft.bytes + growth.rise() * (256 << 10) : growth.rise() << 20;
        draft.advice =
                "Shut down the executor, timer or client that this line makes, or share one. Give a pool a limit.";
        return draft;
    }
}
