package io.nativescope.format;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Places;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.chart.Charts;
import io.nativescope.files.Sources;
import io.nativescope.gate.Verdict;
import io.nativescope.terms.Frame;
import io.nativescope.top.Measure;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report as a {@link Page}. */
final class HtmlReport {
    /** More would push all else far down the page. */
    private static final int UNFOLDED = 20;

    private static final int UNFOLDED_ACCOUNTS = 4;
    private static final int MOST_ACCOUNTS = 64;

    /** Two figures that differ by less than this part of the larger agree. */
    private static final int TOLERANCE = 20;

    private HtmlReport() {}

    static void write(Verdict verdict, Analysis analysis, Sources sources, PrintWriter out) {
        List<Verdict.Judged> lines = verdict.byLine();
        Places places = new Places(
                lines.stream().map(judged -> judged.finding().leading()).toList());
        List<Flames.Graph> flames = Flames.of(
                analysis,
                lines.stream().flatMap(judged -> linesOf(judged.finding())).collect(Collectors.toSet()));
        List<Map<String, Object>> cards = lines.stream()
                .map(judged -> finding(judged, places, sources, inGraphs(judged.finding(), flames, verdict.window())))
                .toList();
        List<Account> accounts =
                Account.all(verdict.recordings()).limit(MOST_ACCOUNTS).toList();
        List<Identity> withAccounts =
                accounts.stream().map(account -> account.jvm().identity()).toList();
        List<Map<String, Object>> rows = JvmRow.of(verdict).stream()
                .map(row -> Map.<String, Object>of(
                        "row", row,
                        "worst", row.worst().stream().toList(),
                        "account",
                                IntStream.of(withAccounts.indexOf(row.jvm().identity()))
                                        .filter(index -> index >= 0)
                                        .boxed()
                                        .toList()))
                .toList();
        Map<String, Object> page = Map.of(
                "jvms", rows.isEmpty() ? List.of() : List.of(folded(rows, UNFOLDED, "JVM")),
                "findings", folded(cards, UNFOLDED, "finding"),
                "accounts",
                        folded(
                                IntStream.range(0, accounts.size())
                                        .mapToObj(i -> Map.<String, Object>of(
                                                "number",
                                                i,
                                                "account",
                                                accounts.get(i),
                                                "chart",
                                                Charts.memory(accounts.get(i).jvm()).stream()
                                                        .toList()))
                                        .toList(),
                                UNFOLDED_ACCOUNTS,
                                "account"),
                "flames", flames,
                "charts", Charts.of(verdict.recordings()),
                "footer", Footer.lines(verdict));
        Page.write("report", verdict.summary(), page, out);
    }

    /** The first so many, and the others under a title. */
    private static Map<String, Object> folded(List<Map<String, Object>> all, int shown, String noun) {
        return Map.of(
                "first",
                all.subList(0, Math.min(all.size(), shown)),
                "more",
                all.size() <= shown
                        ? List.of()
                        : List.of(Map.of(
                                "title",
                                Words.count(all.size() - shown, "more " + noun),
                                "others",
                                all.subList(shown, all.size()))));
    }

    /** A finding's handles are under the line that it leads with, and their memory under the one that opened them. */
    private static Stream<Frame> linesOf(Finding finding) {
        return Stream.of(finding.leading(), finding.stack()).flatMap(stack -> stack.lead().stream());
    }

    /** What each graph has at a finding's line. */
    private static List<Map<String, Object>> inGraphs(Finding finding, List<Flames.Graph> graphs, Window window) {
        List<Map<String, Object>> parts = new ArrayList<>();
        for (Flames.Graph graph : finding.rule().harm() == Rule.Harm.WASTES ? graphs : List.<Flames.Graph>of()) {
            Optional<Frame> line =
                    linesOf(finding).filter(graph.byLine()::containsKey).findFirst();
            long held = line.map(graph.byLine()::get).orElse(0L);
            boolean differs = graph.measure() == Measure.BYTES
                    && finding.bytes() > 0
                    && TOLERANCE * Math.abs(held - finding.bytes()) > Math.max(held, finding.bytes());
            if (held > 0 || differs) {
                parts.add(Map.of(
                        "unit", graph.unit(),
                        "line", line.stream().toList(),
                        "other",
                                Stream.ofNullable(finding.details().get("otherLine"))
                                        .filter(any -> differs)
                                        .toList(),
                        "words",
                                "The graph of " + graph.measure().noun().toLowerCase(Locale.ROOT) + " has "
                                        + (held == 0
                                                ? "nothing"
                                                : graph.measure().words(held)) + " at this line"
                                        + (differs
                                                ? ", and not " + Words.bytes(finding.bytes()) + ", as "
                                                        + whyNot(finding, held, window)
                                                : "")
                                        + '.'));
            }
        }
        return parts;
    }

    /** Why the graph's figure is not the finding's. */
    private static String whyNot(Finding finding, long inGraph, Window window) {
        if (inGraph > finding.bytes()) {
            return finding.allocatedBytes() > finding.bytes()
                    ? "it also counts pages that were never touched"
                    : "it counts all that the line holds, and not only what this finding is about";
        }
        List<String> reasons = new ArrayList<>();
        if (window.hasStart()) {
            reasons.add("it has only what was gained in the window");
        }
        if (finding.details().containsKey("bytesOfOtherLines")) {
            reasons.add("the rest is under the other lines that allocated it");
        }
        if (finding.details().containsKey("freedLate") || finding.problem().equals("swept")) {
            reasons.add("it leaves out what had been freed by the end");
        }
        return reasons.isEmpty()
                ? "it has only the blocks that were seen to be allocated there, and this finding's size is measured in another way"
                : String.join(", and ", reasons);
    }

    private static Map<String, Object> finding(
            Verdict.Judged judged, Places places, Sources sources, List<Map<String, Object>> inGraphs) {
        Finding finding = judged.finding();
        return Map.ofEntries(
                Map.entry(
                        "place",
                        Stream.of(places.of(finding.leading()))
                                .filter(name -> !name.isEmpty())
                                .toList()),
                Map.entry("label", judged.label()),
                Map.entry("summary", finding.headline()),
                Map.entry("rule", finding.rule().id()),
                Map.entry("facts", judged.facts()),
                Map.entry("inGraphs", inGraphs),
                Map.entry(
                        "stacks",
                        finding.stacks().stream()
                                .map(related -> stack(related, sources))
                                .toList()),
                Map.entry("native", nativeStack(finding.nativeStack(), sources)),
                Map.entry("advice", finding.advice()),
                Map.entry(
                        "asText", TextReport.of(judged, sources).strip().lines().toList()),
                Map.entry("fingerprint", finding.fingerprint()));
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
