package io.nativescope.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Merges equal claims. They are equal if the user's code is, however many paths it takes inside a library. */
final class Findings {
    private static final int EXAMPLES = 3;

    private record Key(Rule rule, String kind, String problem, List<Frame> usersPart) {}

    /** The gravest and then the largest claim speaks for the others. The rest of the order only makes it certain. */
    private static final Comparator<Claim> SPEAKER = Comparator.<Claim, Severity>comparing(claim -> claim.severity)
            .thenComparing(claim -> -claim.count)
            .thenComparing(claim -> claim.stack.frames().toString());

    private static final class Merged {
        Claim speaker;
        long count;
        boolean estimated;
        final SortedSet<String> examples = new TreeSet<>();
        final List<String> perRank = new ArrayList<>();
        final SortedSet<Integer> ranks = new TreeSet<>();
    }

    private final Fingerprints fingerprints;
    private final Map<Key, Merged> merged = new HashMap<>();

    Findings(Fingerprints fingerprints) {
        this.fingerprints = fingerprints;
    }

    void add(Claim claim, int rank) {
        Key key = new Key(claim.rule, claim.kind, claim.problem, claim.stack.usersPart());
        Merged all = merged.computeIfAbsent(key, same -> new Merged());
        all.speaker = all.speaker == null || SPEAKER.compare(claim, all.speaker) < 0 ? claim : all.speaker;
        all.count += claim.count;
        all.estimated |= claim.estimated;
        all.examples.addAll(claim.examples);
        all.perRank.addAll(claim.perRank);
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
        Claim claim = all.speaker;
        return new Finding(
                claim.rule,
                claim.severity,
                claim.kind,
                all.count,
                all.estimated,
                fingerprints.of(claim),
                (all.estimated ? "About " : "") + claim.summary.apply(all.count),
                claim.advice,
                claim.stack,
                Stream.concat(claim.evidence.stream(), all.perRank.stream()).toList(),
                all.examples.stream().limit(EXAMPLES).toList(),
                claim.trend,
                claim.details,
                all.ranks,
                claim.related);
    }
}
