package io.nativescope.analysis;

import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.rule.Certainty;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Times;
import io.nativescope.analysis.text.Wording;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Frame;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One fault at one site, in all the processes that had it.
 *
 * @param since when the growth or the fault began
 * @param problem keeps apart different faults of one rule at one site
 * @param fingerprint names the finding in a way that survives moved lines
 * @param wording gives the summary for the sum of several findings
 * @param stack where the thing was opened or the call was made. The fingerprint is made from this.
 * @param leading the stack that a report leads with: that one, or else the last use if the application had no part in it
 * @param caller the application's line, unless that is the site or there is none
 * @param heldBy the fields that lead from a root to what has leaked, or nothing
 * @param grounds how we know, in short phrases
 * @param bytes the memory that it holds, or 0 if that is not known
 * @param allocatedBytes the same, with pages that were never touched
 * @param examples paths or names of some of the handles
 * @param trend the count over time, or nothing
 * @param details further facts for programs to read; values are strings, numbers or booleans
 * @param owners the JVMs that had it, the worst first
 * @param related the stacks that together make the finding, as of each thread in a deadlock, or nothing
 * @param nativeStack the native frames inside the stack, the innermost first, or nothing
 */
public record Finding(
        Rule rule,
        Severity severity,
        Certainty certainty,
        Optional<Instant> since,
        String kind,
        String problem,
        long count,
        boolean estimated,
        String fingerprint,
        Fingerprints.Match match,
        String summary,
        Wording wording,
        String advice,
        Stack stack,
        Stack leading,
        Optional<Frame> caller,
        List<String> heldBy,
        List<String> grounds,
        long bytes,
        long allocatedBytes,
        List<String> examples,
        List<Point> trend,
        Map<String, Object> details,
        List<Owner> owners,
        List<LabelledStack> related,
        List<NativeFrame> nativeStack,
        Tests tests) {

    /**
     * One JVM's part in a finding.
     *
     * @param inWindow how many of the count came in the window
     */
    public record Owner(Identity jvm, Severity severity, long count, long inWindow) {
        /** One for each JVM, the worst first. */
        static List<Owner> summed(Stream<Owner> parts) {
            return parts.collect(Collectors.toMap(Owner::jvm, part -> part, Owner::plus)).values().stream()
                    .sorted(Comparator.comparing(Owner::severity)
                            .thenComparing(owner -> -owner.count)
                            .thenComparing(owner -> owner.jvm.name()))
                    .toList();
        }

        private Owner plus(Owner other) {
            return new Owner(
                    jvm,
                    Collections.min(List.of(severity, other.severity)),
                    count + other.count,
                    inWindow + other.inWindow);
        }
    }

    private static final int NAMED_JVMS = 4;
    private static final long NOTABLE_BYTES = 1 << 20;

    /** Warnings first, and of those the largest. */
    public static final Comparator<Finding> WORST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparing(finding -> -(finding.bytes / NOTABLE_BYTES))
            .thenComparing(finding -> -finding.count)
            .thenComparing(Finding::fingerprint);

    /** The summary, with the size if that is worth a mention. */
    public String headline() {
        return summary() + (bytes < NOTABLE_BYTES ? "" : " (" + Words.bytes(bytes) + ')');
    }

    /** The grounds, and the size. */
    public List<String> evidence() {
        Stream<String> size = Stream.of("holding " + Words.bytes(bytes)
                + (allocatedBytes > bytes ? " of the " + Words.bytes(allocatedBytes) + " allocated" : ""));
        return Stream.concat(grounds.stream(), size.filter(words -> allocatedBytes > 0))
                .toList();
    }

    /** This finding, with the counts, the sizes, the ranks and the tests of all these, of which it is one. */
    public Finding summing(List<Finding> all) {
        long total = all.stream().mapToLong(Finding::count).sum();
        boolean isEstimate = all.stream().anyMatch(Finding::estimated);
        Tests allTests = Tests.none();
        all.forEach(each -> allTests.add(each.tests));
        return new Finding(
                rule,
                severity,
                certainty,
                all.stream().flatMap(each -> each.since.stream()).min(Comparator.naturalOrder()),
                kind,
                problem,
                total,
                isEstimate,
                fingerprint,
                match,
                wording.of(total, isEstimate),
                wording,
                advice,
                stack,
                leading,
                caller,
                heldBy,
                grounds,
                all.stream().mapToLong(Finding::bytes).sum(),
                all.stream().mapToLong(Finding::allocatedBytes).sum(),
                examples,
                trend,
                details,
                Owner.summed(all.stream().flatMap(each -> each.owners.stream())),
                related,
                nativeStack,
                allTests);
    }

    /** This finding, with each of its native stacks replaced. */
    public Finding withNativeStacks(UnaryOperator<List<NativeFrame>> change) {
        List<LabelledStack> changed = related.stream()
                .map(each -> new LabelledStack(each.label(), each.stack(), change.apply(each.nativeStack())))
                .toList();
        return new Finding(
                rule,
                severity,
                certainty,
                since,
                kind,
                problem,
                count,
                estimated,
                fingerprint,
                match,
                summary,
                wording,
                advice,
                stack,
                leading,
                caller,
                heldBy,
                grounds,
                bytes,
                allocatedBytes,
                examples,
                trend,
                details,
                owners,
                changed,
                change.apply(nativeStack),
                tests);
    }

    /** Whether a report leads with the last use, and not with where the thing was opened. */
    public boolean leadsWithLastUse() {
        return !leading.frames().equals(stack.frames());
    }

    /**
     * The leading stack, and then the others. The finding's own has an empty label if it leads. A deadlock's own is among the
     * related ones, and one that only stands for the native stack is left out.
     */
    public List<LabelledStack> stacks() {
        if (leadsWithLastUse()) {
            return Stream.concat(related.stream(), Stream.of(new LabelledStack("opened", stack)))
                    .toList();
        }
        boolean apart = rule.area() != Rule.Area.LOCKS
                && stack.site()
                        .filter(site -> !site.isNativeCode() || nativeStack.isEmpty())
                        .isPresent();
        return Stream.concat(apart ? Stream.of(new LabelledStack("", leading)) : Stream.empty(), related.stream())
                .toList();
    }

    /** The jar whose native code did wrong, whatever its Java callers did, if there is one. */
    public Optional<String> libraryAtFault() {
        return Optional.ofNullable(details.get("jar"))
                .filter(jar -> rule.area() == Rule.Area.JNI)
                .map(Object::toString);
    }

    /** The MPI ranks that had it. */
    public SortedSet<Integer> ranks() {
        return owners.stream()
                .map(owner -> owner.jvm.rank())
                .filter(rank -> rank >= 0)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whose it is and when it began. A single test's findings have no JVM to name. */
    private Optional<String> origin() {
        List<Owner> named = owners.stream()
                .filter(owner -> owner.jvm.rank() < 0 && owner.jvm.pid() != 0)
                .toList();
        List<String> parts = new ArrayList<>();
        if (!ranks().isEmpty()) {
            parts.add("on " + Words.ranks(ranks()));
        }
        named.stream()
                .limit(NAMED_JVMS)
                .forEach(owner -> parts.add((owners.size() > 1 ? Words.number(owner.count) + ' ' : "") + "in "
                        + owner.jvm.nameWithLabels()));
        if (named.size() > NAMED_JVMS) {
            parts.add("more in " + Words.count(named.size() - NAMED_JVMS, "other JVM"));
        }
        boolean isOneMoment = count == 1 && rule.harm() == Rule.Harm.CORRUPTS_OR_HANGS && certainty == Certainty.PROVEN;
        return Optional.of(String.join(", ", parts))
                .filter(words -> !words.isEmpty())
                .map(words -> words
                        + since.map(time -> (isOneMoment ? ", at " : ", since ") + Times.whole(time))
                                .orElse(""));
    }

    /** How we know, and the facts that tell where to look, each as a phrase. */
    public List<String> facts() {
        List<String> facts =
                new ArrayList<>(rule.listsEvidence() ? evidence() : List.of(String.join(", ", evidence())));
        if (details.get("bytesOfOtherLines") instanceof Long others) {
            facts.add("other lines allocated " + Words.bytes(others) + " of that memory, most of all "
                    + details.get("otherLine"));
        }
        long inWindow = owners.stream().mapToLong(Owner::inWindow).sum();
        if (inWindow < owners.stream().mapToLong(Owner::count).sum()) {
            facts.add((estimated ? "about " : "") + Words.number(inWindow) + " of them came in the window");
        }
        if (certainty == Certainty.SUSPECTED && rule.harm() == Rule.Harm.WASTES) {
            facts.add("suspected, as nothing shows that it was dropped");
        }
        if (!heldBy.isEmpty()) {
            facts.add("held by " + String.join(" -> ", heldBy));
        }
        facts.addAll(tests.facts());

        if (!examples.isEmpty()) {
            facts.add("such as " + String.join(", ", examples));
        }
        origin().ifPresent(facts::add);
        return facts;
    }

    /**
     * From 25 for info and from 75 for a warning, to 100. Within each, ten times the count adds two points, and what
     * corrupts memory or stops the program lies above all that only wastes.
     */
    public double score() {
        int harm = switch (rule.harm()) {
            case WASTES -> 1;
            case CORRUPTS_OR_HANGS -> 13;
        };
        return (severity == Severity.WARNING ? 75 : 25) + harm + Math.min(11.5, 2 * Math.log10(Math.max(1, count)));
    }
}
