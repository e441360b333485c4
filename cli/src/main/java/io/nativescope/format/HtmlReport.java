package io.nativescope.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.gate.Verdict;
import io.nativescope.read.Sources;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.Map;
import java.util.stream.IntStream;

/** One page that needs no script and no other file. The template escapes every value. */
final class HtmlReport {
    private HtmlReport() {}

    static void write(Verdict verdict, Sources sources, PrintWriter out) {
        Map<String, Object> page = Map.of(
                "tally",
                verdict.summary(),
                "findings",
                verdict.findings().stream()
                        .map(judged -> finding(judged, sources))
                        .toList(),
                "account",
                Account.of(verdict.recordings()).stream().toList(),
                "charts",
                Charts.of(verdict.recordings()),
                "footer",
                Footer.lines(verdict));
        Mustache.compiler()
                .withFormatter(value -> Terminal.safe(value.toString()))
                .compile(new InputStreamReader(HtmlReport.class.getResourceAsStream("report.html"), UTF_8))
                .execute(page, out);
    }

    private static Map<String, Object> finding(Verdict.Judged judged, Sources sources) {
        Finding finding = judged.finding();

        return Map.of(
                "label",
                judged.label(),
                "summary",
                finding.summary(),
                "rule",
                finding.rule().id(),
                "facts",
                judged.facts(),
                "stacks",
                finding.stacks().stream()
                        .map(related -> stack(related.label(), related.stack(), sources))
                        .toList(),
                "hasNativeStack",
                !finding.nativeStack().isEmpty(),
                "nativeStack",
                finding.nativeStack(),
                "advice",
                finding.advice(),
                "fingerprint",
                finding.fingerprint());
    }

    private static Map<String, Object> stack(String label, Stack stack, Sources sources) {
        return Map.of(
                "part",
                label,
                "site",
                stack.lead().stream().toList(),
                "way",
                stack.wayToSite().stream().toList(),
                "source",
                sources.nearest(stack).stream().toList(),
                "frames",
                IntStream.range(0, stack.frames().size())
                        .mapToObj(i -> Map.of(
                                "frame", stack.frames().get(i), "blamed", i == stack.blamed() || i == stack.own()))
                        .toList());
    }
}
