package io.nativescope.jmc;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
    public static final TypedCollectionResult<String> FINDINGS =
            texts("findings", "The worst findings, with their stacks");
    public static final TypedCollectionResult<String> FINGERPRINTS =
            texts("fingerprints", "The fingerprints of all findings");

    private static final int EXPLAINED = 5;
    private static final int FRAMES = 6;

    /** The places of one finding in the explanation. JMC draws a collection as a list, which suits a stack. */
    private record Slot(TypedResult<String> finding, TypedCollectionResult<String> stack) {}

    private static final List<Slot> SLOTS = IntStream.rangeClosed(1, EXPLAINED)
            .mapToObj(n -> new Slot(text("finding" + n, "Finding " + n), texts("stack" + n, "Stack " + n)))
            .toList();

    private final Rule rule;

    FindingRule(String ruleId) {
        this(io.nativescope.analysis.Rules.byId(ruleId).orElseThrow());
    }

    private FindingRule(Rule rule) {
        super(
                "nativescope." + rule.id(),
                rule.title(),
                topic(rule),
                rule.thresholds().stream()
                        .<TypedPreference<?>>map(Preferences::of)
                        .toList(),
                results(),
                Map.of());
        this.rule = rule;
    }

    /** The page that shows a rule's events claims its topic, and gets its badge. */
    private static String topic(Rule rule) {
        if (rule.area() == Rule.Area.LOCKS) {
            return "lock_instances";
        }
        return "nativescope_"
                + switch (rule.id()) {
                    case "use-after-close", "handle-misuse", "memory-corruption" -> "closed";
                    case "local-ref-leak" -> "handles";
                    case "native-crash" -> "crashes";
                    case "long-critical-section" -> "sections";
                    case "mpi-request-stalled" -> "waits";
                    default ->
                        !rule.faultEvents().isEmpty()
                                ? "faults"
                                : switch (rule.area()) {
                                    case MPI -> "mpi";
                                    case BLOCKS -> "blocks";
                                    case MEMORY -> "memory";
                                    default -> "handles";
                                };
                };
    }

    @Override
    protected IResult getResult(IItemCollection items, IPreferenceValueProvider values, IResultValueProvider others) {
        Report report = Items.analyse(items, Preferences.thresholds(values));
        List<Finding> findings = report.findings().stream()
                .filter(finding -> finding.rule() == rule)
                .toList();
        ResultBuilder result = ResultBuilder.createFor(this, values);
        if (!findings.isEmpty()) {
            return describe(findings, result)
                    .setExplanation(explain(findings, result))
                    .build();
        }
        return rule.notApplicable(report.recordings())
                .map(blind -> result.setSeverity(Severity.NA)
                        .setSummary(blind.reason())
                        .setSolution(blind.remedy()))
                .orElseGet(() -> result.setSeverity(Severity.OK)
                        .addResult(TypedResult.SCORE, UnitLookup.NUMBER_UNITY.quantity(0))
                        .setSummary("Nothing was found."))
                .setExplanation("This rule looks for one thing. " + rule.description())
                .build();
    }

    private ResultBuilder describe(List<Finding> findings, ResultBuilder result) {
        Finding worst = findings.get(0);
        long count = findings.stream().mapToLong(Finding::count).sum();
        double score = worst.score();
        return result.setSeverity(Severity.get(score))
                .addResult(TypedResult.SCORE, UnitLookup.NUMBER_UNITY.quantity(score))
                .addResult(COUNT, UnitLookup.NUMBER_UNITY.quantity(count))
                .addResult(WORST, worst.summary())
                .addResult(SITE, worst.leading().lead().map(Frame::toString).orElse("an unknown site"))
                .addResult(ADVICE, worst.advice())
                .addResult(
                        FINDINGS,
                        findings.stream()
                                .limit(EXPLAINED)
                                .map(finding -> headline(finding) + ' ' + String.join(", ", frames(finding)))
                                .toList())
                .addResult(
                        FINGERPRINTS,
                        findings.stream().map(Finding::fingerprint).toList())
                .setSummary(worst.stack().site().isPresent() ? "At {site}: {worst}." : "{worst}.")
                .setSolution("{advice}");
    }

    /** Fills the slots, and returns the message that names them. */
    private String explain(List<Finding> findings, ResultBuilder result) {
        StringJoiner message = new StringJoiner(" ");
        for (int i = 0; i < Math.min(EXPLAINED, findings.size()); i++) {
            Slot slot = SLOTS.get(i);
            // The summary, just above, has named the first.
            String words = i == 0 ? "How we know: " + evidence(findings.get(i)) : headline(findings.get(i));
            result.addResult(slot.finding(), words).addResult(slot.stack(), frames(findings.get(i)));
            message.add(
                    '{' + slot.finding().getIdentifier() + "} {" + slot.stack().getIdentifier() + '}');
        }
        if (findings.size() > EXPLAINED) {
            message.add("The page Findings lists " + (findings.size() - EXPLAINED) + " more.");
        }
        return message.toString();
    }

    private static String headline(Finding finding) {
        return finding.leading().lead().map(lead -> "At " + lead + ": ").orElse("") + finding.summary() + ": "
                + evidence(finding);
    }

    private static String evidence(Finding finding) {
        return String.join(", ", finding.facts()) + '.';
    }

    /** The Results view joins a list with bare commas, so each line brings its own space. */
    private static List<String> frames(Finding finding) {
        List<String> lines = new ArrayList<>();
        for (LabelledStack each : finding.stacks()) {
            Stack stack = each.stack();
            List<String> frames = shortened(IntStream.range(0, stack.fromLead().size())
                    .mapToObj(i -> " at " + stack.fromLead().get(i)
                            + stack.wayToSite()
                                    .filter(way -> i == 0)
                                    .map(way -> ' ' + way)
                                    .orElse(""))
                    .toList());
            lines.addAll(
                    each.label().isEmpty() ? frames : List.of(' ' + each.label() + ',' + String.join(",", frames)));
        }
        if (!finding.nativeStack().isEmpty()) {
            lines.add(" in native code,"
                    + String.join(
                            ",",
                            shortened(finding.nativeStack().stream()
                                    .map(frame -> " in " + frame)
                                    .toList())));
        }
        return lines;
    }

    private static List<String> shortened(List<String> frames) {
        return frames.size() <= FRAMES
                ? frames
                : Stream.concat(
                                frames.stream().limit(FRAMES),
                                Stream.of(" and " + (frames.size() - FRAMES) + " more, which the page Findings shows"))
                        .toList();
    }

    private static List<TypedResult<?>> results() {
        List<TypedResult<?>> results =
                new ArrayList<>(List.of(TypedResult.SCORE, COUNT, WORST, SITE, ADVICE, FINDINGS, FINGERPRINTS));
        SLOTS.forEach(slot -> results.addAll(List.of(slot.finding(), slot.stack())));
        return results;
    }

    private static TypedResult<String> text(String id, String name) {
        return new TypedResult<>(id, name, name, UnitLookup.PLAIN_TEXT, String.class);
    }

    private static TypedCollectionResult<String> texts(String id, String name) {
        return new TypedCollectionResult<>(id, name, name, UnitLookup.PLAIN_TEXT, String.class);
    }
}
