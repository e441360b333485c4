package io.nativescope.gate;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Fingerprints;
import io.nativescope.gate.Baseline.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * A line is named by its place among those of its method that make the same call. So where such a call has been added or removed, a
 * baseline's entries are paired anew with the findings.
 */
final class ShiftedLines {
    private ShiftedLines() {}

    /** Returns the entries by the names of today. */
    static Map<String, Entry> follow(Map<String, Entry> entries, List<Finding> findings) {
        Map<String, List<Finding>> today = findings.stream()
                .collect(Collectors.groupingBy(finding -> finding.match().calls()));
        Map<String, List<Entry>> shifted = entries.values().stream()
                .filter(entry -> entry.match() != null
                        && today.containsKey(entry.match().calls())
                        && today.get(entry.match().calls()).get(0).match().lines()
                                != entry.match().lines())
                .collect(Collectors.groupingBy(entry -> entry.match().calls()));
        Map<String, Entry> followed = new LinkedHashMap<>(entries);
        shifted.forEach((calls, old) -> {
            old.forEach(entry -> followed.remove(entry.name()));
            pair(old, today.get(calls), followed);
        });
        return followed;
    }

    /** An equal count says most. Among equals, lines have kept their order. */
    private static void pair(List<Entry> old, List<Finding> findings, Map<String, Entry> followed) {
        List<Finding> free =
                findings.stream()
                        .collect(
                                Collectors.groupingBy(finding -> finding.match().name()))
                        .values()
                        .stream()
                        .map(namesakes -> namesakes.get(0).summing(namesakes))
                        .sorted(Comparator.comparing(
                                finding -> Fingerprints.lines(finding.stack()).stream()
                                        .mapToInt(Integer::intValue)
                                        .toArray(),
                                Arrays::compare))
                        .collect(Collectors.toCollection(ArrayList::new));
        List<Entry> left = new ArrayList<>(old);
        left.sort(Comparator.comparing(entry -> entry.site() == null
                ? 0
                : Objects.requireNonNullElse(entry.site().line(), 0)));
        for (boolean onlyEqual : List.of(true, false)) {
            left.removeIf(entry -> free.stream()
                    .filter(finding -> !onlyEqual || finding.count() == entry.count())
                    .min(Comparator.comparing(finding -> Math.abs(finding.count() - entry.count())))
                    .filter(free::remove)
                    .map(finding -> followed.put(finding.match().name(), entry) == null)
                    .orElse(false));
        }
        // What is left has been fixed, and its name may now be another's.
        left.forEach(entry -> followed.put("fixed " + entry.name(), entry));
    }
}
