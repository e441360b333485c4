package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.text.Words;
import io.nativescope.gate.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** The overview with which a long report opens. */
final class Tally {
    private Tally() {}

    /** A line for each label, rule, kind and call, the worst first. */
    static List<String> of(List<Verdict.Judged> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(Tally::title, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> group.getKey() + ": "
                        + Words.number(group.getValue().stream()
                                .mapToLong(judged -> judged.finding().count())
                                .sum())
                        + " in " + Words.count(group.getValue().size(), "finding"))
                .toList();
    }

    private static String title(Verdict.Judged judged) {
        Finding finding = judged.finding();
        return String.join(
                        " ",
                        judged.label(),
                        finding.rule().id(),
                        finding.kind(),
                        finding.stack().callee())
                .strip();
    }
}
