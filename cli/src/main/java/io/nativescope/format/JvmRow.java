package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.gate.Standing;
import io.nativescope.gate.Verdict;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * One JVM in the table with which a report of several opens.
 *
 * @param size its last resident size
 * @param change how that has changed since the first
 * @param worst its worst finding that the baseline does not have, if there is one
 */
public record JvmRow(
        RecordedJvm jvm,
        String name,
        String labels,
        String size,
        String change,
        String trend,
        String ending,
        Optional<Worst> worst) {
    /** A finding as one JVM has it, and its place among all the findings. */
    public record Worst(Severity severity, String rule, String summary, String fingerprint, int place) {}

    /** The worst first. A single JVM needs no table. */
    static List<JvmRow> of(Verdict verdict) {
        Map<Identity, Worst> worst = new HashMap<>();
        List<Verdict.Judged> lines = verdict.byLine();
        for (int place = 0; place < lines.size(); place++) {
            Verdict.Judged judged = lines.get(place);
            Finding finding = judged.finding();
            for (Finding.Owner owner :
                    judged.standing() == Standing.KNOWN ? List.<Finding.Owner>of() : finding.owners()) {
                worst.merge(
                        owner.jvm(),
                        new Worst(
                                owner.severity(),
                                finding.rule().id(),
                                finding.wording().of(owner.count(), finding.estimated()),
                                finding.fingerprint(),
                                place),
                        BinaryOperator.minBy(Comparator.comparing(Worst::severity)));
            }
        }
        return verdict.recordings().stream()
                .filter(jvm -> verdict.recordings().size() > 1)
                .map(jvm -> of(jvm, Optional.ofNullable(worst.get(jvm.identity()))))
                .sorted(Comparator.<JvmRow>comparingInt(row -> row.worst
                                .map(finding -> finding.severity().ordinal())
                                .orElse(Integer.MAX_VALUE))
                        .thenComparing(row -> row.worst.map(Worst::place).orElse(0))
                        .thenComparing(row -> !row.jvm.ending().isDeath())
                        .thenComparing(row -> row.jvm.rank())
                        .thenComparing(row -> -Point.rise(row.jvm.memory().resident())))
                .toList();
    }

    private static JvmRow of(RecordedJvm jvm, Optional<Worst> worst) {
        List<Point> resident = jvm.memory().resident();
        Identity identity = jvm.identity();
        return new JvmRow(
                jvm,
                jvm.name(),
                identity.rank() < 0 ? identity.labelsAsText() : identity.deployment(),
                resident.isEmpty() ? "" : Words.bytes(Point.last(resident)),
                resident.isEmpty() ? "" : Words.signed(Point.rise(resident), Words::bytes),
                TextReport.sparkline(resident).strip(),
                jvm.ending().id(),
                worst);
    }

    /** As in "WARNING handle-leak". */
    String verdict() {
        return worst.map(finding -> finding.severity() + " " + finding.rule()).orElse("none");
    }
}
