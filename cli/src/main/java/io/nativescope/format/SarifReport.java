package io.nativescope.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Rules;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.files.Sources;
import io.nativescope.gate.Standing;
import io.nativescope.gate.Verdict;
import io.nativescope.terms.Frame;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
        List<Sarif.Result> results = verdict.byLine().stream()
                .map(each -> report.result(
                        each.finding(), each.facts(), verdict.hasBaseline() ? state(each.standing()) : null, null))
                .toList();
        // GitHub would raise an alert for a result that is marked as suppressed, so those stand apart.
        List<Sarif.Result> suppressed = verdict.suppressed().stream()
                .map(each -> report.result(
                        each.finding(),
                        each.finding().evidence(),
                        null,
                        List.of(new Sarif.Suppression("external", each.by().reason()))))
                .toList();
        Sarif.Run run = new Sarif.Run(
                new Sarif.Tool(new Sarif.Driver(
                        "nativescope", Rules.ALL.stream().map(SarifReport::rule).toList())),
                List.of(invocation(verdict)),
                results.subList(0, Math.min(results.size(), MAX_RESULTS)),
                new Sarif.RunProperties(suppressed, Math.max(0, results.size() - MAX_RESULTS)));
        Json.printWithoutNulls(new Sarif.Log(SCHEMA, "2.1.0", List.of(run)), out);
    }

    private static String state(Standing standing) {
        return switch (standing) {
            case NEW -> "new";
            case GROWN -> "updated";
            case KNOWN -> "unchanged";
        };
    }

    private static Sarif.ReportingDescriptor rule(Rule rule) {
        String help = rule.description()
                + " Each alert says how it was found and what to do. To accept one, put it in a baseline or a suppressions file.";
        return new Sarif.ReportingDescriptor(rule.id(), text(rule.title()), text(rule.description()), text(help));
    }

    private static Sarif.Invocation invocation(Verdict verdict) {
        Stream<Sarif.Notification> notes =
                Footer.notes(verdict).stream().map(line -> new Sarif.Notification("note", text(line)));
        Stream<Sarif.Notification> errors =
                Footer.errors(verdict.problems()).stream().map(line -> new Sarif.Notification("error", text(line)));
        return new Sarif.Invocation(
                verdict.problems().isEmpty(), Stream.concat(notes, errors).toList());
    }

    private Sarif.Result result(
            Finding finding, List<String> facts, String baselineState, List<Sarif.Suppression> suppressions) {
        Stack stack = finding.leading();
        // An annotation on a library's line would show nowhere, so it goes to the nearest caller in the repository.
        Frame shown = stack.fromLead().stream()
                .filter(frame -> sources.find(frame).isPresent())
                .findFirst()
                .or(stack::lead)
                .orElse(new Frame("", finding.kind(), UNKNOWN_FILE, 0));
        List<Sarif.CallStack> stacks = finding.stacks().stream()
                .map(each -> new Sarif.CallStack(
                        title(each, finding), steps(each.stack().frames())))
                .toList();
        // GitHub shows these and not the stacks.
        List<Sarif.CodeFlow> flows = finding.stacks().stream()
                .filter(each -> !each.stack().frames().isEmpty())
                .map(each -> flow(each, finding))
                .toList();
        return new Sarif.Result(
                finding.rule().id(),
                Rules.ALL.indexOf(finding.rule()),
                finding.severity() == Severity.WARNING ? "warning" : "note",
                text(finding.headline() + ": " + String.join("; ", facts) + ". " + finding.advice()),
                new Sarif.PartialFingerprints(finding.fingerprint()),
                new Sarif.ResultProperties(
                        finding.kind(),
                        finding.count(),
                        finding.estimated(),
                        Json.NativePlace.all(finding.nativeStack()),
                        finding.tests().all(),
                        finding.owners().stream()
                                .map(owner -> Json.Who.of(owner.jvm()))
                                .toList()),
                List.of(location(shown)),
                stacks.isEmpty() ? null : stacks,
                stacks.isEmpty() ? null : flows,
                baselineState,
                suppressions);
    }

    /** A flow runs from the outermost call inwards. */
    private Sarif.CodeFlow flow(LabelledStack labelled, Finding finding) {
        List<Frame> frames = new ArrayList<>(labelled.stack().frames());
        Collections.reverse(frames);
        return new Sarif.CodeFlow(title(labelled, finding), List.of(new Sarif.ThreadFlow(steps(frames))));
    }

    private static Sarif.Message title(LabelledStack labelled, Finding finding) {
        return text(labelled.label().isEmpty() ? finding.headline() : labelled.label());
    }

    private List<Sarif.Step> steps(List<Frame> frames) {
        return frames.stream().map(frame -> new Sarif.Step(location(frame))).toList();
    }

    /** GitHub refuses a whole file if one result lacks a file and a line, so what is not known is guessed. */
    private Sarif.Location location(Frame frame) {
        String file = frame.isNativeCode()
                ? frame.type()
                : frame.file() != null
                        ? frame.file()
                        : Frames.recorded(frame.type(), frame.method(), 0, false)
                                .file();
        String inPackage = (frame.packageName().isEmpty() || frame.isNativeCode()
                        ? ""
                        : frame.packageName().replace('.', '/') + '/')
                + file;
        String path = sources.find(frame).map(Sources.Line::path).orElse(inPackage);
        String uri = URLEncoder.encode(path, UTF_8).replace("%2F", "/").replace("+", "%20");
        return new Sarif.Location(
                new Sarif.PhysicalLocation(
                        new Sarif.ArtifactLocation(uri), new Sarif.Region(Math.max(1, frame.line()))),
                List.of(new Sarif.LogicalLocation(frame.type() + '.' + frame.method(), "function")),
                text(frame.function()));
    }

    /** In a message, brackets make a link and braces a placeholder. */
    private static Sarif.Message text(String text) {
        return new Sarif.Message(Terminal.safe(text).replace("](", "\\](").replaceAll("[{}]", "$0$0"));
    }
}
