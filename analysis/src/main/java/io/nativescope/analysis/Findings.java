package io.nativescope.analysis;

import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Merges equal drafts. They are equal if the user's code is, however many paths it takes inside a library. */
final class Findings {
    private static final int EXAMPLES = 3;

    private record Key(Rule rule, String kind, String problem, List<Frame> usersPart) {}

    /** The gravest and then the largest draft gives its words to the finding. The rest of the order only makes it certain. */
    private static final Comparator<Draft> WORST_FIRST = Comparator.<Draft, Severity>comparing(draft -> draft.severity)
            .thenComparing(draft -> -draft.count)
            .thenComparing(draft -> draft.stack.frames().toString());

    private static final class Merged {
        Draft worst;
        long count;
        boolean estimated;
        final Map<String, Long> byFirstFingerprint = new TreeMap<>();
        final SortedSet<String> examples = new TreeSet<>();
        final List<String> perRank = new ArrayList<>();
        final SortedSet<Integer> ranks = new TreeSet<>();
    }

    private final Fingerprints fingerprints;
    private final Fingerprints firstVersion;
    private final Map<Key, Merged> merged = new HashMap<>();

    Findings(Collection<Stack> stacks) {
        fingerprints = new Fingerprints(stacks);
        firstVersion = new Fingerprints(stacks.stream().map(Stack::byPackages).toList());
    }

    void add(Draft draft, int rank) {
        Key key = new Key(draft.rule, draft.kind, draft.problem, draft.stack.usersPart());
        Merged all = merged.computeIfAbsent(key, same -> new Merged());
        all.worst = all.worst == null || WORST_FIRST.compare(draft, all.worst) < 0 ? draft : all.worst;
        all.count += draft.count;
        all.byFirstFingerprint.merge(firstVersion.of(draft, draft.stack.byPackages()), draft.count, Long::sum);
        all.estimated |= draft.estimated;
        all.examples.addAll(draft.examples);
        all.perRank.addAll(draft.perRank);
        if (rank >= 0) {
            all.ranks.add(rank);
        }
    }

    List<Finding> worstFirst() {
        return merged.values().stream()
                .map(this::finding)
                .sorted(Comparator.comparing(Finding::severity)
                        .thenComparing(finding -> -finding.count())
                        .thenComparing(Finding::fingerprint))
                .toList();
    }

    private Finding finding(Merged all) {
        Draft draft = all.worst;
        return new Finding(
                draft.rule,
                draft.severity,
                draft.kind,
                all.count,
                all.estimated,
                fingerprints.of(draft, draft.stack),
                all.byFirstFingerprint,
                (all.estimated ? "About " : "") + draft.summary.apply(all.count),
                draft.advice,
                draft.stack,
                Stream.concat(draft.evidence.stream(), all.perRank.stream()).toList(),
                all.examples.stream().limit(EXAMPLES).toList(),
                draft.trend,
                draft.details,
                all.ranks,
                draft.related);
    }
}
