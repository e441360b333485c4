package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.Heap;
import io.nativescope.analysis.rule.Certainty;
import io.nativescope.analysis.rule.CoarseRule;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.rule.Urgency;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A leak on the Java side, so that it is not looked for on the native one. */
public final class HeapGrowthRule extends CoarseRule {
    static final Threshold MEMORY_GROWTH = Threshold.megabytes(
            "memory-growth", "Least memory growth", "The least rise in the heap or the process that is growth.", 32);
    static final Threshold MEMORY_TIME = Threshold.time(
            "memory-time",
            "Least time of memory growth",
            "How long the heap or the process must keep growing.",
            Duration.ofSeconds(15));

    public HeapGrowthRule() {
        super(
                new About(
                        "heap-growth",
                        "Heap growth",
                        "What is left in the heap after a collection keeps growing.",
                        Area.MEMORY,
                        Harm.WASTES,
                        Needs.SEVERAL_SNAPSHOTS),
                Net.JVM,
                MEMORY_GROWTH,
                MEMORY_TIME,
                Urgency.LASTING);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits, List<Draft> finer) {
        Heap heap = jvm.heap();
        boolean filled = jvm.ranOutOfHeap();
        Optional<Growth> growth = Growth.find(heap.overWholeLife(), 0, limits.value(MEMORY_GROWTH))
                .filter(found -> filled || found.over().compareTo(limits.time(MEMORY_TIME)) >= 0);
        if (!filled && growth.isEmpty()) {
            return List.of();
        }
        // Garbage that was promoted also piles up, until the old generation is collected.
        boolean certain =
                filled || heap.oldCollectionsInLast(growth.orElseThrow().over().dividedBy(2)) >= 2;
        Optional<Urgency> urgency =
                growth.filter(found -> certain && !filled).map(found -> Urgency.ofHeap(jvm, limits, found));
        Draft draft = draft(heap, filled || urgency.filter(Urgency::isWarning).isPresent(), filled);
        growth.ifPresent(draft::suspect);
        draft.certainty = filled ? Certainty.PROVEN : Certainty.SUSPECTED;
        if (filled) {
            draft.evidence.add(howItRanOut(heap));
        }
        growth.ifPresent(found -> draft.evidence.add("after collections it held " + found.inBytes()));
        urgency.ifPresent(found -> found.explainIn(draft));
        if (!certain) {
            draft.evidence.add("some may be garbage, as the old generation has seldom been collected");
        }
        draft.details.put("bytes", growth.map(Growth::rise).orElse(heap.peak()));
        Optional<Draft> references = finer.stream()
                .filter(found -> found.rule.id().equals("local-ref-leak") && found.severity == Severity.WARNING)
                .max(Comparator.comparing(found -> found.count));
        references.ifPresent(found -> found.evidence.add(filled ? "the heap ran out" : "the heap keeps growing"));
        return references.isPresent() ? List.of() : List.of(draft);
    }

    private static String howItRanOut(Heap heap) {
        if (heap.ranOut()) {
            return "full collections left " + Words.bytes(heap.peak()) + " of " + Words.bytes(heap.max()) + " in use";
        }
        return "the JVM ended on an OutOfMemoryError"
                + (4 * heap.peak() < heap.max()
                        ? ", perhaps for one large allocation, as the heap was last seen far from full"
                        : "");
    }

    @Override
    public boolean standsWithoutAgent(Draft draft) {
        return draft.severity == Severity.WARNING;
    }

    private Draft draft(Heap heap, boolean warns, boolean filled) {
        List<LabelledStack> heaviest = heap.heaviestSites();
        String summary = heap.ranOut()
                ? "The heap grew until it was full"
                : filled ? "The heap ran out" : "The heap keeps growing";
        Draft draft = new Draft(
                this,
                warns ? Severity.WARNING : Severity.INFO,
                "jvm.heap",
                heaviest.isEmpty() ? Stack.UNKNOWN : heaviest.get(0).stack(),
                1,
                count -> summary + (count > 1 ? ", in " + count + " JVMs" : ""));
        draft.related = heaviest;
        draft.trend = heap.overWholeLife().points();
        draft.advice = "This is on the Java side. See what keeps these objects reachable: jcmd PID JFR.dump"
                + " path-to-gc-roots=true, or a heap dump.";
        return draft;
    }
}
