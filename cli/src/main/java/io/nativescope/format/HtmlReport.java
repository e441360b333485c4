package io.nativescope.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Places;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Digest;
import io.nativescope.analysis.text.Words;
import io.nativescope.files.Sources;
import io.nativescope.gate.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One page that loads nothing, and runs no script but its own. The templates escape every recorded value. */
final class HtmlReport {
    /** More would push all else far down the page. */
    private static final int UNFOLDED = 20;

    private HtmlReport() {}

    static void write(Verdict verdict, Analysis analysis, Sources sources, PrintWriter out) {
        Places places = new Places(verdict.byLine().stream()
                .map(judged -> judged.finding().leading())
                .toList());
        List<Map<String, Object>> cards = verdict.byLine().stream()
                .map(judged -> finding(judged, places, sources))
                .toList();
        List<Flames.Graph> flames = Flames.of(analysis);
        Optional<Account> account = Account.of(verdict.recordings());
        String script = resource("flames.js");
        Map<String, Object> page = Map.of(
                "tally", verdict.summary(),
                "findings", cards.subList(0, Math.min(cards.size(), UNFOLDED)),
                "more",
                        cards.size() <= UNFOLDED
                                ? List.of()
                                : List.of(Map.of(
                                        "title",
                                        Words.count(cards.size() - UNFOLDED, "more finding"),
                                        "findings",
                                        cards.subList(UNFOLDED, cards.size()))),
                "account", account.stream().toList(),
                "accountChart", account.flatMap(Charts::memory).stream().toList(),
                "flames", flames,
                "charts", Charts.of(verdict.recordings()),
                "footer", Footer.lines(verdict),
                "script", flames.isEmpty() ? List.of() : List.of(Map.of("text", script)),
                "scriptHash", Base64.getEncoder().encodeToString(Digest.sha256(script)));
        Mustache.compiler()
                .withFormatter(value -> value == script ? script : Terminal.safe(value.toString()))
                .withLoader(name -> new StringReader(resource(name + ".html")))
                .compile(resource("report.html"))
                .execute(page, out);
    }

    /** A browser hashes a script with Unix line ends, whatever the file had. */
    private static String resource(String name) {
        try (InputStream in = HtmlReport.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, Object> finding(Verdict.Judged judged, Places places, Sources sources) {
        Finding finding = judged.finding();
        return Map.of(
                "place",
                Stream.of(places.of(finding.leading()))
                        .filter(name -> !name.isEmpty())
                        .toList(),
                "label",
                judged.label(),
                "summary",
                finding.headline(),
                "rule",
                finding.rule().id(),
                "facts",
                judged.facts(),
                "stacks",
                finding.stacks().stream()
                        .map(related -> stack(related, sources))
                        .toList(),
                "native",
                nativeStack(finding.nativeStack(), sources),
                "advice",
                finding.advice(),
                "fingerprint",
                finding.fingerprint());
    }

    private static List<Map<String, Object>> nativeStack(List<NativeFrame> frames, Sources sources) {
        return frames.isEmpty()
                ? List.of()
                : List.of(Map.of(
                        "frames",
                        frames,
                        "source",
                        frames.stream()
                                .flatMap(frame -> sources.find(frame).stream())
                                .limit(1)
                                .toList()));
    }

    private static Map<String, Object> stack(LabelledStack related, Sources sources) {
        Stack stack = related.stack();
        return Map.of(
                "part",
                related.label(),
                "native",
                nativeStack(related.nativeStack(), sources),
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
