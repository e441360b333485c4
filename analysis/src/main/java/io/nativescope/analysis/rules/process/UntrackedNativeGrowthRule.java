package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.Blocks;
import io.nativescope.analysis.memory.ProcessMemory;
import io.nativescope.analysis.rule.CoarseRule;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.rule.Urgency;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.terms.Figures;
import io.nativescope.terms.Part;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Growth of the process that no finer rule accounts for. */
public final class UntrackedNativeGrowthRule extends CoarseRule {
    private static final Map<Part, String> ADVICE = Map.of(
            Part.MALLOC,
            "It is spread over many lines, or a line began too lately to tell. Rank the lines with: nativescope top native.",
            Part.JVM_OTHER,
            "It is the JVM's own. Start it with -XX:NativeMemoryTracking=summary, and compare two runs of jcmd PID VM.native_memory.",
            Part.THREAD_STACKS,
            "Threads are using more of their stacks. Look at a thread dump.",
            Part.ALLOCATOR_KEPT,
            "It has been freed. Run jcmd PID System.trim_native_heap, or set MALLOC_ARENA_MAX=2.",
            Part.SHARED,
            "It is shared memory, or files mapped from tmpfs, which the kernel cannot drop. Compare two runs of pmap -x PID, and look in /dev/shm.",
            Part.REST,
            "It does not come from a call of malloc or mmap that was seen. A library may have an allocator of its own, or be touching memory"
                    + " that it took earlier. Compare two runs of pmap -x PID, and rule out the JVM with -XX:NativeMemoryTracking=summary.");

    public UntrackedNativeGrowthRule() {
        super(
                new About(
                        "untracked-native-growth",
                        "Untracked native growth",
                        "The process keeps growing, and nothing that is watched explains it.",
                        Area.MEMORY,
                        Harm.WASTES,
                        Needs.SEVERAL_SNAPSHOTS),
                Net.PROCESS,
                HeapGrowthRule.MEMORY_GROWTH,
                HeapGrowthRule.MEMORY_TIME,
                Urgency.LASTING);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits, List<Draft> finer) {
        ProcessMemory process = jvm.process();
        long least = limits.value(HeapGrowthRule.MEMORY_GROWTH);
        // Sizes are estimates, and an allocator wastes some room between blocks.
        double explained =
                1.3 * finer.stream().mapToDouble(draft -> draft.explains).sum() + boundedBytes(jvm);
        return Growth.find(process.overWholeLife(Figures.OUTSIDE_JAVA), 0, least).stream()
                .filter(growth -> growth.over().compareTo(limits.time(HeapGrowthRule.MEMORY_TIME)) >= 0)
                .filter(growth -> growth.rise()
                        >= least
                                + growth.climbOf(process.overWholeLife(Figures.UNCERTAINTY))
                                + explained
                                + explainedShare(process, growth, finer)
                                // A large compilation takes tens of megabytes for a while, and the allocator keeps
                                // those.
                                + growth.fallOf(process.overWholeLife(Part.JVM_OTHER.id())))
                // The heap can give back what it has touched.
                // An estimate of the heap takes that for growth of something else.
                .filter(growth -> 2 * growth.climbOf(process.overWholeLife(Figures.RESIDENT)) >= growth.rise())
                .map(growth -> draft(process, growth, Urgency.ofNativeMemory(jvm, limits, growth)))
                .toList();
    }

    /** A cache may fill from so many lines that none is a finding. */
    private static long boundedBytes(Jvm jvm) {
        return jvm.blocks().live().stream()
                .mapToLong(site -> jvm.blocks().shares(site.last()).stream()
                        .filter(share -> jvm.bounds()
                                .of(share.nativeStack(), jvm.stack(site.siteId()))
                                .isPresent())
                        .mapToLong(Blocks.Share::bytes)
                        .sum())
                .sum();
    }

    /** A finding about mapped files explains them wherever they lie. */
    private static long explainedShare(ProcessMemory process, Growth growth, List<Draft> finer) {
        long reported = finer.stream()
                .filter(draft -> draft.rule instanceof LeakRule)
                .mapToLong(draft -> draft.bytes)
                .sum();
        return Math.min(reported, growth.climbOf(process.overWholeLife(Part.SHARED.id())));
    }

    private Draft draft(ProcessMemory process, Growth growth, Urgency urgency) {
        Part largest = Stream.of(Part.values())
                .filter(ADVICE::containsKey)
                .max(Comparator.comparing(part -> growth.riseOf(process.overWholeLife(part.id()))))
                .orElseThrow();
        String cause = process.isHooked() && largest == Part.MALLOC ? "no single line" : "nothing that is watched";
        Draft draft = new Draft(
                this,
                urgency.severity(),
                "process.memory",
                Stack.UNKNOWN,
                1,
                count -> (count == 1 ? "The process grows" : count + " processes grow") + ", and " + cause
                        + " explains it");
        draft.evidence.add("it gained " + Words.bytes(growth.rise()) + " in " + Words.duration(growth.over())
                + " beyond the heap, classes, code and direct buffers");
        draft.details.put("bytes", growth.rise());
        draft.details.put("bytesPerSecond", Math.round(growth.perSecond()));
        draft.suspect(growth);
        draft.trend = process.overWholeLife(Figures.RESIDENT).points();
        if (process.isHooked()) {
            draft.evidence.add("the most of it under \"" + largest.title() + "\" in the account");
            draft.advice = ADVICE.get(largest);
        } else {
            draft.evidence.add("watched handles and pins do not account for it");
            draft.advice =
                    "Record again with malloc watched, which names the line. Or rule out the JVM itself with -XX:NativeMemoryTracking=summary, and fragmentation with MALLOC_ARENA_MAX=2.";
        }
        urgency.explainIn(draft);
        return draft;
    }
}
