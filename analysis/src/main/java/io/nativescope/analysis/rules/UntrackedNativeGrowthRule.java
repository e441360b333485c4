package io.nativescope.analysis.rules;

import static io.nativescope.analysis.rules.HeapGrowthRule.MEMORY_GROWTH;
import static io.nativescope.analysis.rules.HeapGrowthRule.MEMORY_TIME;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.ProcessMemory;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Point;
import io.nativescope.analysis.trend.Series;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Growth of the process that no finer rule can account for. */
public final class UntrackedNativeGrowthRule extends Rule {
    /** More than any handle is taken to hold. */
    private static final long MOST_FOR_A_HANDLE = 16 << 20;

    public UntrackedNativeGrowthRule() {
        super(
                new About(
                        "untracked-native-growth",
                        "Untracked native growth",
                        "The process keeps growing, and nothing that is watched explains it.",
                        Area.MEMORY,
                        Harm.WASTES,
                        Needs.SEVERAL_SNAPSHOTS),
                MEMORY_GROWTH,
                MEMORY_TIME,
                LeakRule.MIN_GROWTH);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits) {
        ProcessMemory process = jvm.process();
        long least = limits.value(MEMORY_GROWTH);
        long minGrowth = limits.value(LeakRule.MIN_GROWTH);
        return Growth.find(process.unexplained(), 0, least).stream()
                .filter(growth -> growth.over().compareTo(limits.time(MEMORY_TIME)) >= 0)
                .filter(growth -> growth.rise() >= least + swing(process.uncertainty(), growth))
                // The heap can give back what it has touched, which is no growth of anything else.
                .filter(growth -> 2 * rise(process.resident(), growth) >= growth.rise())
                .filter(growth -> Growth.find(process.handles(), 0, minGrowth)
                        .filter(watched -> growth.rise() / watched.rise() <= MOST_FOR_A_HANDLE)
                        .isEmpty())
                .map(growth -> draft(process, growth, minGrowth))
                .toList();
    }

    private Draft draft(ProcessMemory process, Growth growth, long minGrowth) {
        Draft draft = new Draft(
                this,
                Severity.WARNING,
                "process.memory",
                Stack.UNKNOWN,
                1,
                count -> (count == 1 ? "The process grows" : count + " processes grow")
                        + ", and nothing that is watched explains it");
        draft.evidence.add("it gained " + Words.bytes(growth.rise()) + " in " + Words.duration(growth.over())
                + " beyond the heap, classes, code and direct buffers");
        draft.evidence.add("watched handles and pins do not account for it");
        if (rise(process.threads(), growth) >= minGrowth) {
            draft.evidence.add(
                    "it also gained " + Words.count(rise(process.threads(), growth), "thread") + ", each with a stack");
        }
        draft.details.put("bytes", growth.rise());
        draft.details.put("bytesPerSecond", Math.round(growth.perSecond()));
        draft.trend = process.resident().points();
        draft.advice =
                "Write a probe for any native library that has none. Rule out the JVM itself with -XX:NativeMemoryTracking=summary,"
                        + " and fragmentation with MALLOC_ARENA_MAX=2. Then profile malloc, as with async-profiler's nativemem.";
        return draft;
    }

    private static long rise(Series series, Growth growth) {
        List<Point> points = during(series, growth);
        return points.get(points.size() - 1).value() - points.get(0).value();
    }

    private static long swing(Series series, Growth growth) {
        LongSummaryStatistics values =
                during(series, growth).stream().mapToLong(Point::value).summaryStatistics();
        return values.getMax() - values.getMin();
    }

    private static List<Point> during(Series series, Growth growth) {
        List<Point> points = series.points();
        long since = points.get(points.size() - 1).time() - growth.over().toMillis();
        return points.stream().filter(point -> point.time() >= since).toList();
    }
}
