package io.nativescope.format;

import io.nativescope.analysis.Report;
import io.nativescope.analysis.Severity;
import io.nativescope.read.Problem;
import java.util.List;

/** What a report shows: the analysis's result, and what could not be read. */
public record Verdict(Report report, List<Problem> problems, List<Problem> notes) {
    public long count(Severity severity) {
        return report.findings().stream()
                .filter(finding -> finding.severity() == severity)
                .count();
    }
}
