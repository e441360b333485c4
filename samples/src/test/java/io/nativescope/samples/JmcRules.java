package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.jmc.FindingRule;
import io.nativescope.jmc.Items;
import io.nativescope.read.EventReader;
import io.nativescope.read.Progress;
import io.nativescope.read.Recordings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.flightrecorder.CouldNotLoadRecordingException;
import org.openjdk.jmc.flightrecorder.JfrLoaderToolkit;
import org.openjdk.jmc.flightrecorder.rules.IResult;
import org.openjdk.jmc.flightrecorder.rules.IRule;
import org.openjdk.jmc.flightrecorder.rules.RuleRegistry;
import org.openjdk.jmc.flightrecorder.rules.util.RulesToolkit;

/** Loads recordings with JMC's own parser, and runs our rules as JMC finds them. */
final class JmcRules {
    private JmcRules() {}

    static void assertAgreeWith(Outcome outcome) {
        IItemCollection items = load(outcome.files());
        assertThat(Items.analyse(items, Thresholds.DEFAULT).findings())
                .usingRecursiveFieldByFieldElementComparatorOnFields(
                        "fingerprint", "severity", "count", "summary", "stack")
                .isEqualTo(EventReader.analyse(Recordings.find(outcome.files()), Thresholds.DEFAULT, Progress.SILENT)
                        .findings());

        List<String> fingerprints = evaluate(items).values().stream()
                .flatMap(result -> Stream.ofNullable(result.getResult(FindingRule.FINGERPRINTS)))
                .flatMap(Collection::stream)
                .toList();
        assertThat(fingerprints)
                .containsExactlyInAnyOrderElementsOf(outcome.findings().stream()
                        .map(finding -> finding.get("fingerprint").getAsString())
                        .toList());
    }

    static IItemCollection load(List<Path> files) {
        try {
            return JfrLoaderToolkit.loadEvents(files.stream().map(Path::toFile).toList());
        } catch (IOException | CouldNotLoadRecordingException e) {
            throw new AssertionError("JMC cannot open " + files, e);
        }
    }

    /** Our rules' results, by id. */
    static Map<String, IResult> evaluate(IItemCollection items) {
        return evaluate(items, ours().toList());
    }

    static Stream<IRule> ours() {
        return RuleRegistry.getRules().stream().filter(FindingRule.class::isInstance);
    }

    /** The results of Mission Control's own rules, by id. */
    static Map<String, IResult> evaluateStock(IItemCollection items) {
        return evaluate(
                items,
                RuleRegistry.getRules().stream()
                        .filter(rule -> !(rule instanceof FindingRule))
                        .toList());
    }

    private static Map<String, IResult> evaluate(IItemCollection items, List<IRule> rules) {
        Map<String, IResult> results = new TreeMap<>();
        RulesToolkit.evaluateParallel(rules, items, null, 1).forEach((rule, evaluation) -> {
            try {
                results.put(rule.getId(), evaluation.get());
            } catch (InterruptedException | ExecutionException e) {
                throw new AssertionError(rule.getId(), e);
            }
        });
        return results;
    }
}
