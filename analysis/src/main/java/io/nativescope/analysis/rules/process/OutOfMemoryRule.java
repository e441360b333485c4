package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.jvm.Death;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.memory.ProcessMemory;
import io.nativescope.analysis.rule.Certainty;
import io.nativescope.analysis.rule.CoarseRule;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Shortage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A JVM that ran out of something other than heap. The blame goes to the line that held most, since any line may ask last. */
public final class OutOfMemoryRule extends CoarseRule {
    private static final String FIND_THE_PART =
            "The account shows which part grew. Mend that, or raise the limit, or lower -Xmx to leave more room outside the heap.";

    /** The kernel can drop these. */
    private static final String MAPPED_FILES = "nio.mapping";

    private static final int CLASSES_OF_A_LOADER = 100;

    private record Holder(Stack stack, long amount, String words, String heldBy) {
        Holder(Stack stack, long amount, String words) {
            this(stack, amount, words, "");
        }
    }

    public OutOfMemoryRule() {
        super(
                new About(
                        "out-of-memory",
                        "Out of memory",
                        "Metaspace, direct memory, threads or file descriptors ran out, or the kernel killed the JVM at its container's limit.",
                        Area.MEMORY,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.NOTHING_MORE),
                Net.ENDING);
    }

    @Override
    public boolean isBuildTools(String program, Draft draft) {
        return false;
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits, List<Draft> finer) {
        List<Draft> drafts = new ArrayList<>();
        jvm.death().failures().forEach((shortage, failure) -> {
            if (shortage == Shortage.DESCRIPTORS) {
                drafts.add(lackedDescriptors(jvm, failure, finer));
            } else if (shortage != Shortage.HEAP) {
                drafts.add(failed(jvm, shortage, failure));
            }
        });
        if (jvm.ending().equals(Ending.KILLED) && jvm.process().wasAtLimit()) {
            drafts.add(killed(jvm));
        }
        if (drafts.isEmpty() && jvm.ending().equals(Ending.OUT_OF_MEMORY) && !jvm.ranOutOfHeap()) {
            Draft draft = draft("process.memory", "ran out of memory", Optional.empty());
            jvm.death().log().ifPresent(log -> draft.evidence.add(log.outOfMemory()));
            draft.evidence.add("it was told to end on an OutOfMemoryError");
            draft.advice = "The JVM's last output says more.";
            drafts.add(draft);
        }
        return drafts;
    }

    private Draft failed(Jvm jvm, Shortage shortage, Death.Failure failure) {
        Optional<Holder> asker = Optional.of(new Holder(failure.stack(), 0, ""))
                .filter(any -> failure.stack().site().isPresent());
        Draft draft = switch (shortage) {
            case METASPACE ->
                advised(
                        draft(
                                "jvm.metaspace",
                                "ran out of Metaspace",
                                most(jvm, KindTraits.Family.CLASS).or(() -> asker)),
                        "Classes are loaded and never unloaded. See which loaders pile up with jcmd PID VM.classloader_stats, or raise -XX:MaxMetaspaceSize.");
            case DIRECT_MEMORY ->
                advised(
                        draft(
                                "jvm.direct-memory",
                                "ran out of direct memory",
                                mostBuffers(jvm).or(() -> asker)),
                        "Release or reuse the buffers that this line makes, or raise -XX:MaxDirectMemorySize.");
            case THREADS ->
                advised(
                        draft(
                                "jvm.thread",
                                "could not start another thread",
                                mostThreads(jvm).or(() -> asker)),
                        "End the threads that this line starts, or use a pool with a limit. Or raise the limit on processes, or on memory.");
            default ->
                advised(draft("process.memory", "was refused memory by the system", mostMemory(jvm)), FIND_THE_PART);
        };
        draft.since = failure.time();
        draft.evidence.add(failure.message());
        draft.related = asker.filter(last -> last.stack() != draft.stack)
                .map(last -> List.of(new LabelledStack("the allocation that failed", last.stack())))
                .orElse(List.of());
        return draft;
    }

    /** A server that had too many connections for a while, and has closed them, has no fault to mend. */
    private Draft lackedDescriptors(Jvm jvm, Death.Failure failure, List<Draft> finer) {
        ProcessMemory.Use use = jvm.process().descriptors();
        boolean hasRecovered = 10 * use.used() < 9 * use.limit()
                && finer.stream()
                        .noneMatch(found -> found.severity == Severity.WARNING
                                && jvm.handles().kind(found.kind).traits().family() == KindTraits.Family.DESCRIPTOR);
        Draft draft = advised(
                draft(
                        hasRecovered ? Severity.INFO : Severity.WARNING,
                        "process.descriptors",
                        "ran out of file descriptors",
                        most(jvm, KindTraits.Family.DESCRIPTOR)),
                "Close what this line opens, or raise the limit with ulimit -n.");
        draft.since = failure.time();
        draft.evidence.add(
                Words.number(use.used()) + " of " + Words.number(use.limit()) + " were open at the last snapshot");
        return draft;
    }

    private Draft killed(Jvm jvm) {
        MemoryAccount.Limit limit = jvm.process().limit().orElseThrow();
        Draft draft = advised(
                draft("process.memory", "was killed at its container's memory limit", mostMemory(jvm)), FIND_THE_PART);
        draft.certainty = Certainty.SUSPECTED;
        draft.since = jvm.end();
        draft.evidence.add("it died suddenly, and the container last used " + Words.bytes(limit.used()) + " of "
                + Words.bytes(limit.bytes()));
        draft.trend = jvm.process().resident().points();
        return draft;
    }

    private Draft draft(String kind, String fate, Optional<Holder> holder) {
        return draft(Severity.WARNING, kind, fate, holder);
    }

    private Draft draft(Severity severity, String kind, String fate, Optional<Holder> holder) {
        Draft draft = new Draft(
                this,
                severity,
                kind,
                holder.map(Holder::stack).orElse(Stack.UNKNOWN),
                1,
                count -> count == 1 ? "The JVM " + fate : "Each of " + count + " JVMs " + fate);
        holder.filter(most -> most.amount() > 0).ifPresent(most -> {
            draft.evidence.add("this line held most: " + most.words());
            draft.heldBy = most.heldBy().lines().toList();
        });
        return draft;
    }

    private static Draft advised(Draft draft, String advice) {
        draft.advice = draft.stack.site().isPresent() ? advice : advice.replace("this line", "the program");
        return draft;
    }

    /** A loader has many classes, so it weighs more. */
    private static Optional<Holder> most(Jvm jvm, KindTraits.Family family) {
        return largest(
                jvm.handles()
                        .peaks()
                        .filter(site -> jvm.handles().kind(site.kind()).traits().family() == family)
                        .map(site -> {
                            AgentEvents.Kind kind = jvm.handles().kind(site.kind());
                            long count = site.live() + site.late();
                            return new Holder(
                                    jvm.stack(site.siteId()),
                                    count * (kind.collectable() ? CLASSES_OF_A_LOADER : 1),
                                    Words.count(count, kind.noun()),
                                    site.heldBy());
                        }),
                family == KindTraits.Family.CLASS ? 10 * CLASSES_OF_A_LOADER : 1);
    }

    private static Optional<Holder> mostThreads(Jvm jvm) {
        return largest(
                jvm.threads().bySite(0).stream()
                        .map(row -> new Holder(row.stack(), row.weight(), Words.count(row.weight(), "thread"))),
                2);
    }

    /** The buffers may have been let go since. If no snapshot saw them, the line that asked is the better guess. */
    private static Optional<Holder> mostBuffers(Jvm jvm) {
        long all = jvm.process().direct().last()
                + jvm.process().roomForDirectBuffers().orElse(0);
        return largest(sized(jvm, jvm.handles().peaks()), all / 10);
    }

    private static Optional<Holder> mostMemory(Jvm jvm) {
        Stream<Holder> blocks = jvm.blocks().live().stream()
                .map(SiteSeries::last)
                .map(last -> inBytes(jvm.stack(last.siteId()), last.footprint()));
        Stream<Holder> heap = jvm.heap().heaviestSites().stream().limit(1).map(site -> {
            long kept = jvm.heap().afterCollection().last();
            return new Holder(site.stack(), kept, "the largest share of " + Words.bytes(kept) + " in the heap");
        });
        return largest(
                Stream.of(blocks, sized(jvm, jvm.handles().suspects().stream().map(SiteSeries::last)), heap)
                        .flatMap(some -> some),
                jvm.process().resident().last() / 10);
    }

    private static Stream<Holder> sized(Jvm jvm, Stream<HandleSnapshot> sites) {
        return sites.filter(site -> !site.kind().equals(MAPPED_FILES))
                .map(site -> new Holder(
                        jvm.stack(site.siteId()), site.liveSize(), Words.bytes(site.liveSize()), site.heldBy()));
    }

    private static Holder inBytes(Stack stack, long bytes) {
        return new Holder(stack, bytes, Words.bytes(bytes));
    }

    private static Optional<Holder> largest(Stream<Holder> holders, long least) {
        return holders.filter(holder -> holder.amount() >= Math.max(1, least)
                        && holder.stack().site().isPresent())
                .max(Comparator.comparing(Holder::amount));
    }
}
