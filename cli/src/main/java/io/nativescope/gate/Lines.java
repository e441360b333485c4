package io.nativescope.gate;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.text.Words;
import io.nativescope.gate.Verdict.Judged;
import io.nativescope.terms.Frame;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Gathers findings for reading. A line that is at fault for many callers is one thing to mend, so it is shown once. */
final class Lines {
    private Lines() {}

    /** The worst first, and the baseline's last. */
    static List<Judged> of(List<Judged> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(Lines::key, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Lines::gathered)
                .sorted(Comparator.<Judged, Boolean>comparing(judged -> judged.standing() == Standing.KNOWN)
                        .thenComparing(Judged::finding, Finding.WORST_FIRST))
                .toList();
    }

    /** What libraries lose once is nothing to mend at any line. A fault in a library's native function is the same for all its callers. */
    private static List<Object> key(Judged judged) {
        Finding finding = judged.finding();
        Object place = judged.isOneOff() ? "" : List.of(finding.kind(), finding.problem(), place(finding));
        return List.of(judged.label(), judged.standing(), finding.rule(), place);
    }

    private static Object place(Finding finding) {
        if (finding.leadsWithLastUse()) {
            return finding.leading().lead();
        }
        return List.of(
                finding.stack().callee(),
                finding.libraryAtFault().isPresent()
                        ? finding.libraryAtFault()
                        : List.of(finding.leading().lead(), finding.stack().site()));
    }

    private static Judged gathered(List<Judged> all) {
        Judged worst = all.get(0);
        List<Finding> paths = all.stream().map(Judged::finding).toList();
        return all.size() == 1
                ? worst
                : new Judged(
                        worst.finding().summing(paths),
                        worst.standing(),
                        all.stream().mapToLong(Judged::earlierCount).sum(),
                        all.stream()
                                .flatMap(each -> each.newTests().stream())
                                .distinct()
                                .toList(),
                        worst.fails(),
                        callers(paths));
    }

    /** Each path by the first line in which it differs from the others. */
    private static List<String> callers(List<Finding> paths) {
        List<Frame> first = paths.get(0).leading().fromLead();
        int shared = paths.stream()
                .mapToInt(path -> Arrays.mismatch(
                        first.toArray(), path.leading().fromLead().toArray()))
                .filter(index -> index >= 0)
                .min()
                .orElse(0);
        Map<String, Long> counts = new LinkedHashMap<>();
        paths.forEach(path -> counts.merge(
                path.leading().fromLead().stream()
                        .skip(shared)
                        .filter(frame -> !frame.isJdk())
                        .findFirst()
                        .or(path.leading()::lead)
                        .map(Frame::toString)
                        .orElse("an unknown line"),
                path.count(),
                Long::sum));
        return counts.entrySet().stream()
                .filter(caller -> counts.size() > 1)
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(caller -> Words.number(caller.getValue()) + " from " + caller.getKey())
                .toList();
    }
}
