package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.ProcessMemory;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.rule.Urgency;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Series;
import io.nativescope.terms.Figures;
import io.nativescope.terms.Part;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Memory that the program has freed, and that glibc keeps. */
public final class AllocatorRetentionRule extends Rule {
    /** An allocator always keeps something. This many times the least growth is reported even if it has stopped growing. */
    private static final int MUCH = 4;

    public AllocatorRetentionRule() {
        super(
                new About(
                        "allocator-retention",
                        "Allocator retention",
                        "The process grows because its allocator keeps memory that has been freed.",
                        Area.BLOCKS,
                        Harm.WASTES,
                        Needs.SEVERAL_SNAPSHOTS),
                HeapGrowthRule.MEMORY_GROWTH,
                HeapGrowthRule.MEMORY_TIME,
                Urgency.LASTING);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits) {
        ProcessMemory process = jvm.process();
        Series kept = process.overWholeLife(Part.ALLOCATOR_KEPT.id());
        long least = limits.value(HeapGrowthRule.MEMORY_GROWTH);
        long last = kept.last();
        Optional<Growth> growth = Growth.find(kept, 0, least)
                .filter(found -> found.over().compareTo(limits.time(HeapGrowthRule.MEMORY_TIME)) >= 0)
                .filter(found -> makesTheProcessGrow(process, found) && makesTheProcessGrow(process, found.lately()))
                .filter(found -> found.rise() - freedSincePeak(process, found) >= least);
        if (growth.isEmpty() && last < MUCH * least) {
            return List.of();
        }

        Optional<Urgency> urgency = growth.map(found -> Urgency.ofNativeMemory(jvm, limits, found));
        Draft draft = new Draft(
                this,
                urgency.map(Urgency::severity).orElse(Severity.INFO),
                "process.memory",
                Stack.UNKNOWN,
                1,
                count -> "The allocator keeps " + (growth.isPresent() ? "more and more" : "much") + " freed memory"
                        + (count > 1 ? ", in " + count + " JVMs" : ""));
        draft.bytes = last;
        draft.explains = last;
        draft.trend = kept.points();
        draft.evidence.add("this is fragmentation, not a leak: libraries have only "
                + Words.bytes(process.part(Part.MALLOC).last()) + " in use");
        growth.ifPresent(found -> {
            draft.since = found.since();
            draft.evidence.add("it kept " + found.inBytes());
            draft.details.put("bytesPerSecond", Math.round(found.perSecond()));
        });
        urgency.ifPresent(found -> found.explainIn(draft));
        draft.advice =
                "To give it back now, run jcmd PID System.trim_native_heap. To keep it small, add -XX:TrimNativeHeapInterval=5000 (from JDK 17.0.9),"
                        + " set MALLOC_ARENA_MAX=2, or preload jemalloc.";
        return List.of(draft);
    }

    /** Freed memory that stays is no growth, and beside a larger leak it is only a side effect. */
    private static boolean makesTheProcessGrow(ProcessMemory process, Growth kept) {
        long rise = kept.riseOf(process.overWholeLife(Figures.OUTSIDE_JAVA));
        return 2 * rise >= kept.rise() && 3 * kept.rise() >= rise;
    }

    /** What a flushed memtable or a large compilation has given back will be used again by the next. */
    private static long freedSincePeak(ProcessMemory process, Growth kept) {
        return Stream.of(Part.MALLOC, Part.JVM_OTHER)
                .map(part -> process.overWholeLife(part.id()))
                .mapToLong(series -> series.peakSince(kept.since()) - series.last())
                .sum();
    }
}
