package io.nativescope.gate;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.Rules;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.files.Problem;
import io.nativescope.files.Suppressions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Decides which findings fail a build. */
public record Gate(Baseline baseline, Suppressions suppressions, FailOn failOn) {
    /** The least severity that fails. */
    public enum FailOn {
        WARNING,
        INFO,
        NEVER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Verdict judge(Report report, List<Problem> problems, List<Problem> notes) {
        List<Verdict.Suppressed> suppressed = new ArrayList<>();
        List<Finding> standing = new ArrayList<>();
        for (Finding finding : report.findings()) {
            suppressions
                    .match(finding)
                    .ifPresentOrElse(
                            entry -> suppressed.add(new Verdict.Suppressed(finding, entry)),
                            () -> standing.add(finding));
        }
        Baseline earlier = baseline.migratedTo(report.findings());
        Map<String, Finding> sums = standing.stream()
                .collect(Collectors.groupingBy(
                        earlier::name,
                        Collectors.collectingAndThen(
                                Collectors.toList(), all -> all.get(0).summing(all))));
        List<Verdict.Judged> findings = standing.stream()
                .map(finding -> judge(finding, earlier, sums.get(earlier.name(finding))))
                .sorted(Comparator.comparing(judged -> judged.standing() == Standing.KNOWN))
                .toList();
        // What was not read, or lies outside the window, may hold the very findings that seem to be gone.
        boolean whole = problems.isEmpty() && report.window().equals(Window.ALL);
        List<String> unwatched = earlier.unwatched(report.recordings());
        List<Baseline.Entry> fixed = earlier.fixed(report.findings()).stream()
                .filter(entry -> whole && wasLookedFor(entry, report.recordings(), unwatched.isEmpty()))
                .toList();
        return new Verdict(
                report.recordings(),
                findings,
                suppressed,
                baseline != Baseline.NONE,
                fixed,
                unwatched,
                whole ? suppressions.unusedBy(report.findings()) : List.of(),
                problems,
                notes,
                report.window(),
                report.earlier());
    }

    /** A finding is fixed only if these recordings could have shown it. */
    private static boolean wasLookedFor(Baseline.Entry entry, List<RecordedJvm> jvms, boolean sameLibraries) {
        return Rules.byId(entry.rule())
                .filter(rule -> rule.area() != Rule.Area.HANDLES)
                .map(rule -> rule.notApplicable(jvms).isEmpty())
                .orElseGet(() -> sameLibraries
                        || jvms.stream()
                                .flatMap(jvm -> jvm.totals().stream())
                                .anyMatch(total -> total.kind().equals(entry.kind())));
    }

    private Verdict.Judged judge(Finding finding, Baseline earlier, Finding sum) {
        Standing standing = earlier.standing(finding, sum);
        boolean grave = failOn == FailOn.INFO || failOn == FailOn.WARNING && finding.severity() == Severity.WARNING;
        return new Verdict.Judged(
                finding,
                standing,
                earlier.count(finding),
                earlier.newTests(finding),
                grave && standing != Standing.KNOWN,
                List.of());
    }
}
