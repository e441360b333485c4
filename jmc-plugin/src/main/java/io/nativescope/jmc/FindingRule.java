package io.nativescope.jmc;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Frame;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.Rule;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.common.util.IPreferenceValueProvider;
import org.openjdk.jmc.common.util.TypedPreference;
import org.openjdk.jmc.flightrecorder.rules.AbstractRule;
import org.openjdk.jmc.flightrecorder.rules.IResult;
import org.openjdk.jmc.flightrecorder.rules.IResultValueProvider;
import org.openjdk.jmc.flightrecorder.rules.ResultBuilder;
import org.openjdk.jmc.flightrecorder.rules.Severity;
import org.openjdk.jmc.flightrecorder.rules.TypedCollectionResult;
import org.openjdk.jmc.flightrecorder.rules.TypedResult;

/**
 * One of the analysis's rules as a JMC rule. JMC escapes typed results and trusts message text, so all that comes from
 * the recording goes into results.
 */
public abstract class FindingRule extends AbstractRule {
    public static final TypedResult<IQuantity> COUNT =
            new TypedResult<>("count", "Count", "The sum over all findings", UnitLookup.NUMBER, IQuantity.class);
    public static final TypedResult<String> WORST = text("worst", "Worst finding");
    public static final TypedResult<String> SITE = text("site", "Worst site");
    public static final TypedResult<String> ADVICE = text("advice", "Advice");
    public static final TypedCollectionResult<String> FINDINGS = new TypedCollectionResult<>(
            "findings", "Findings", "The worst findings, with their stacks", UnitLookup.PLAIN_TEXT, String.class);
    public static final TypedCollectionResult<String> FINGERPRINTS = new TypedCollectionResult<>(
            "fingerprints", "Fingerprints", "The fingerprints of all findings", UnitLookup.PLAIN_TEXT, String.class);

    private static final int EXPLAINED = 5;
    private static final int FRAMES = 6;

    private final Rule rule;

    FindingRule(Rule rule, String topic, List<TypedPreference<?>> preferences) {
        super(
                "nativescope." + rule.id(),
                rule.title(),
                topic,
                preferences,
                List.of(TypedResult.SCORE, COUNT, WORST, SITE, ADVICE, FINDINGS, FINGERPRINTS),
                Map.of());
        this.rule = rule;
    }

    @Override
    protected IResult getResult(IItemCollection items, IPreferenceValueProvider values, IResultValueProvider others) {
        Report report = Items.analyse(items, Preferences.thresholds(values));
        List<Finding> findings = report.findings().stream()
                .filter(finding -> finding.rule() == rule)
                .toList();
        ResultBuilder result = ResultBuilder.createFor(this, values);
        if (!findings.isEmpty()) {
            return describe(findings, result).build();
        }
        if (report.recordings().isEmpty()) {
            return result.setSeverity(Severity.NA)
                    .setSummary("This recording was made without the nativescope agent.")
                    .setSolution("Start the JVM with -javaagent:nativescope-agent.jar, and record again.")
                    .build();
        }
        return result.setSeverity(Severity.OK)
                .addResult(TypedResult.SCORE, UnitLookup.NUMBER_UNITY.quantity(0))
                .setSummary("Nothing was found.")
                .setExplanation(rule.description())
                .build();
    }

    private ResultBuilder describe(List<Finding> findings, ResultBuilder result) {
        Finding worst = findings.get(0);
        long count = findings.stream().mapToLong(Finding::count).sum();
        double score = score(worst);
        return result.setSeverity(Severity.get(score))
                .addResult(TypedResult.SCORE, UnitLookup.NUMBER_UNITY.quantity(score))
                .addResult(COUNT, UnitLookup.NUMBER_UNITY.quantity(count))
                .addResult(WORST, worst.summary())
                .addResult(SITE, worst.stack().site().map(Frame::toString).orElse("an unknown site"))
                .addResult(ADVICE, worst.advice())
                .addResult(
                        FINDINGS,
                        findings.stream()
                                .limit(EXPLAINED)
                                .map(FindingRule::explain)
                                .toList())
                .addResult(
                        FINGERPRINTS,
                        findings.stream().map(Finding::fingerprint).toList())
                .setSummary("{worst}, at {site}.")
                .setExplanation(rule.description() + " {findings}")
                .setSolution("{advice}");
    }

    /** Info scores from 25 and a warning from 75. Within each, ten times the count adds four points. */
    private static double score(Finding finding) {
        Severity band = finding.severity().id().equals("warning") ? Severity.WARNING : Severity.INFO;
        return band.getLimit() + Math.min(24, 1 + 4 * Math.log10(Math.max(1, finding.count())));
    }

    private static String explain(Finding finding) {
        String frames = finding.stack().frames().stream()
                .skip(Math.max(0, finding.stack().blamed()))
                .limit(FRAMES)
                .map(Frame::toString)
                .collect(Collectors.joining(", called from ", " at ", ""));
        return finding.summary() + " (" + String.join(", ", finding.evidence()) + ')' + frames;
    }

    private static TypedResult<String> text(String id, String name) {
        return new TypedResult<>(id, name, name, UnitLookup.PLAIN_TEXT, String.class);
    }
}
