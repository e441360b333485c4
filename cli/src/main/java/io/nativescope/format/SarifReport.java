package io.nativescope.format;

import static io.nativescope.format.Json.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Rules;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.gate.Verdict;
import io.nativescope.read.Sources;
import io.nativescope.terms.Frame;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** SARIF 2.1.0, for code scanning. */
final class SarifReport {
    private static final String SCHEMA =
            "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

    /** GitHub refuses a run with more. */
    private static final int MAX_RESULTS = 25_000;

    /** Stands for the file of a finding that has no stack. */
    private static final String UNKNOWN_FILE = "unknown-source";

    private final Sources sources;

    private SarifReport(Sources sources) {
        this.sources = sources;
    }

    static void write(Verdict verdict, Sources sources, PrintWriter out) {
        SarifReport report = new SarifReport(sources);
        List<Object> results = new ArrayList<>();
        for (Verdict.Judged judged : verdict.findings()) {
            Map<String, Object> result = report.result(judged.finding(), judged.facts());
            if (verdict.hasBaseline()) {
                result.put(
                        "baselineState",
                        switch (judged.standing()) {
                            case NEW -> "new";
                            case GROWN -> "updated";
                            case KNOWN -> "unchanged";
                        });
            }
            results.add(result);
        }
        // GitHub would raise an alert for a result that is marked as suppressed, so those stand apart.
        List<Object> suppressed = new ArrayList<>();
        for (Verdict.Suppressed each : verdict.suppressed()) {
            Map<String, Object> result =
                    report.result(each.finding(), each.finding().evidence());
            result.put(
                    "suppressions",
                    List.of(object(
                            "kind", "external", "justification", each.by().reason())));
            suppressed.add(result);
        }
        Object driver = object(
                "name",
                "nativescope",
                "rules",
                Rules.ALL.stream().map(SarifReport::rule).toList());
        Object run = object(
                "tool",
                object("driver", driver),
                "invocations",
                List.of(invocation(verdict)),
                "results",
                results.subList(0, Math.min(results.size(), MAX_RESULTS)),
                "properties",
                object("suppressedResults", suppressed, "resultsLeftOut", Math.max(0, results.size() - MAX_RESULTS)));
        Json.print(object("$schema", SCHEMA, "version", "2.1.0", "runs", List.of(run)), out);
    }

    private static Object rule(Rule rule) {
        return object(
                "id",
                rule.id(),
                "shortDescription",
                text(rule.title()),
                "fullDescription",
                text(rule.description()),
                "help",
                text(
                        rule.description()
                                + " Each alert says how it was found and what to do. To accept one, put it in a baseline or a suppressions file."));
    }

    private static Object invocation(Verdict verdict) {
        return object(
                "executionSuccessful", verdict.problems().isEmpty(),
                "toolExecutionNotifications",
                        Stream.concat(
                                        Footer.notes(verdict).stream()
                                                .map(line -> object("level", "note", "message", text(line))),
                                        Footer.errors(verdict).stream()
                                                .map(line -> object("level", "error", "message", text(line))))
                                .toList());
    }

    private Map<String, Object> result(Finding finding, List<String> facts) {
        Stack stack = finding.stack();
        Map<String, Object> result = object(
                "ruleId", finding.rule().id(),
                "ruleIndex", Rules.ALL.indexOf(finding.rule()),
                "level", finding.severity() == Severity.WARNING ? "warning" : "note",
                "message", text(finding.summary() + ": " + String.join("; ", facts) + ". " + finding.advice()),
                "partialFingerprints", object("nativescope/v1", finding.fingerprint()),
                "properties",
                        object(
                                "kind",
                                finding.kind(),
                                "count",
                                finding.count(),
                                "estimated",
                                finding.estimated(),
                                "nativeStack",
                                finding.nativeStack(),
                                "tests",
                                finding.tests().all()));
        // An annotation on a library's line would show nowhere, so it goes to the nearest caller in the repository.
        Frame shown = stack.fromLead().stream()
                .filter(frame -> sources.find(frame).isPresent())
                .findFirst()
                .or(stack::lead)
                .orElse(new Frame("", finding.kind(), UNKNOWN_FILE, 0));
        result.put("locations", List.of(location(shown)));
        if (!finding.stacks().isEmpty()) {
            result.put(
                    "stacks",
                    finding.stacks().stream()
                            .map(each -> object(
                                    "message",
                                    title(each, finding),
                                    "frames",
                                    steps(each.stack().frames())))
                            .toList());
            // GitHub shows these and not the stacks. A flow runs from the outermost call inwards.
            result.put(
                    "codeFlows",
                    finding.stacks().stream()
                            .filter(each -> !each.stack().frames().isEmpty())
                            .map(each -> flow(each, finding))
                            .toList());
        }
        return result;
    }

    private Object flow(LabelledStack labelled, Finding finding) {
        List<Frame> frames = new ArrayList<>(labelled.stack().frames());
        Collections.reverse(frames);
        return object("message", title(labelled, finding), "threadFlows", List.of(object("locations", steps(frames))));
    }

    private static Object title(LabelledStack labelled, Finding finding) {
        return text(labelled.label().isEmpty() ? finding.summary() : labelled.label());
    }

    private List<Map<String, Object>> steps(List<Frame> frames) {
        return frames.stream().map(frame -> object("location", location(frame))).toList();
    }

    /** GitHub refuses a whole file if one result lacks a file and a line, so what is not known is guessed. */
    private Object location(Frame frame) {
        String file = frame.file() != null
                ? frame.file()
                : Frame.recorded(frame.type(), frame.method(), 0, false).file();
        String inPackage =
                (frame.packageName().isEmpty() ? "" : frame.packageName().replace('.', '/') + '/') + file;
        String path = sources.find(frame).map(Sources.Line::path).orElse(inPackage);
        String uri = URLEncoder.encode(path, UTF_8).replace("%2F", "/").replace("+", "%20");
        return object(
                "physicalLocation",
                        object(
                                "artifactLocation",
                                object("uri", uri),
                                "region",
                                object("startLine", Math.max(1, frame.line()))),
                "logicalLocations",
                        List.of(object("fullyQualifiedName", frame.type() + '.' + frame.method(), "kind", "function")),
                "message", text(frame.function()));
    }

    /** In a message, brackets make a link and braces a placeholder. */
    private static Object text(String text) {
        return object("text", Terminal.safe(text).replace("](", "\\](").replaceAll("[{}]", "$0$0"));
    }
}
