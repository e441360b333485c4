package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.text.Words;
import io.nativescope.gate.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Findings arranged for reading, each list with the worst first.
 *
 * @param own those that the user can mend in their own code
 * @param inLibraries for each fault in a library's native function, the findings of its callers
 */
record FindingGroups(List<Verdict.Judged> own, List<List<Verdict.Judged>> inLibraries) {
    static FindingGroups of(List<Verdict.Judged> findings) {
        Map<Boolean, List<Verdict.Judged>> byFault = findings.stream()
                .collect(Collectors.partitioningBy(
                        judged -> judged.finding().libraryAtFault().isPresent()));
        return new FindingGroups(
                byFault.get(false),
                grouped(
                        byFault.get(true),
                        judged -> title(judged)
                                + judged.finding().libraryAtFault()
                                + judged.finding().evidence().stream().findFirst()));
    }

    /** A line for each label, rule, kind and call. */
    static List<String> overview(List<Verdict.Judged> findings) {
        return grouped(findings, FindingGroups::title).stream()
                .map(group -> title(group.get(0)) + ": "
                        + Words.number(group.stream()
                                .mapToLong(judged -> judged.finding().count())
                                .sum()) + " in " + Words.count(group.size(), "finding"))
                .toList();
    }

    /** How many findings are left out if each list is cut to this length. */
    long hiddenBeyond(int most) {
        long shownCallers = inLibraries.stream()
                .limit(most)
                .mapToLong(group -> Math.min(group.size(), most))
                .sum();
        return Math.max(0, own.size() - most)
                + inLibraries.stream().mapToLong(List::size).sum()
                - shownCallers;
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

    private static List<List<Verdict.Judged>> grouped(
            List<Verdict.Judged> findings, Function<Verdict.Judged, String> key) {
        return List.copyOf(findings.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }
}
