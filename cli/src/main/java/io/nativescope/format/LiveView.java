package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.format.Terminal.Style;
import io.nativescope.terms.Part;
import io.nativescope.top.Table;
import io.nativescope.watch.Overview;
import io.nativescope.watch.Status;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The screen of {@code watch}: each JVM's memory, then the findings and the largest sites. It is drawn again when it changes. */
public final class LiveView {
    private static final int JVMS = 10;
    private static final int FINDINGS = 6;
    private static final int SITES = 4;
    private static final String CLEAR = "\033[H\033[2J";
    private static final String COLUMNS = "%-34.34s %9s %9s %9s %9s%s";

    private final PrintWriter out;
    private final boolean colour;
    private final String title;
    private String shown = "";

    public LiveView(PrintWriter out, boolean colour, String title) {
        this.out = out;
        this.colour = colour;
        this.title = title;
    }

    public void show(Overview overview) {
        SortedMap<String, Status> statuses = overview.statuses();
        StringWriter screen = new StringWriter();
        Terminal terminal = new Terminal(new PrintWriter(screen), colour);
        terminal.line(
                0,
                Style.STRONG,
                title + ": "
                        + (statuses.isEmpty()
                                ? "no JVM has recorded here lately"
                                : Words.count(statuses.size(), "JVM")));
        List<Status> all = statuses.values().stream()
                .sorted(Comparator.comparing((Status status) -> !status.isAlive())
                        .thenComparing(
                                status -> -Point.last(status.jvm().memory().resident())))
                .toList();
        if (!all.isEmpty()) {
            memory(all, terminal);
            findings(all, terminal);
            sites(
                    "Live native memory",
                    all.stream().flatMap(status -> status.sitesByBytes().stream()),
                    Words::bytes,
                    terminal);
            sites(
                    "Live handles",
                    all.stream().flatMap(status -> status.sitesByHandles().stream()),
                    Words::number,
                    terminal);
        }
        blindness(overview, terminal);
        if (!screen.toString().equals(shown)) {
            shown = screen.toString();
            out.print(CLEAR + shown);
            out.flush();
        }
    }

    private static void memory(List<Status> all, Terminal terminal) {
        terminal.blank();
        terminal.line(0, Style.FAINT, COLUMNS.formatted("", "resident", "heap", "malloc", "limit", ""));
        for (Status status : all.subList(0, Math.min(all.size(), JVMS))) {
            MemoryAccount memory = status.jvm().memory();
            terminal.line(
                    0,
                    status.isAlive() ? Style.PLAIN : Style.FAINT,
                    COLUMNS.formatted(
                            status.jvm().identity().nameWithLabels(),
                            Words.bytes(Point.last(memory.resident())),
                            Words.bytes(Point.last(memory.parts().get(Part.HEAP))),
                            Words.bytes(Point.last(memory.parts().get(Part.MALLOC))),
                            memory.limit()
                                    .map(limit -> Words.bytes(limit.bytes()))
                                    .orElse("none"),
                            status.isAlive()
                                    ? TextReport.sparkline(memory.resident())
                                            + memory.limit()
                                                    .flatMap(MemoryAccount.Limit::timeLeft)
                                                    .map(left -> " full in " + Words.duration(left))
                                                    .orElse("")
                                    : "  "
                                            + (status.jvm().ending().wasRecorded()
                                                            || status.jvm()
                                                                    .ending()
                                                                    .isDeath()
                                                    ? status.jvm().ending().id()
                                                    : "silent")));
        }
    }

    private static void findings(List<Status> all, Terminal terminal) {
        record Found(Status in, Finding finding) {}
        List<Found> found = all.stream()
                .flatMap(status -> status.findings().stream().map(finding -> new Found(status, finding)))
                .sorted(Comparator.comparing(each -> -each.finding().score()))
                .toList();
        terminal.blank();
        terminal.line(
                0,
                Style.STRONG,
                found.isEmpty()
                        ? "No findings so far"
                        : Words.count(found.size(), "finding")
                                + (found.size() > FINDINGS ? ", of which the worst are" : ""));
        for (Found each : found.subList(0, Math.min(found.size(), FINDINGS))) {
            Finding finding = each.finding();
            terminal.heading(
                    finding.severity() == Severity.WARNING ? Style.WARNING : Style.INFO,
                    "%-9s".formatted(finding.severity()),
                    finding.summary(),
                    finding.rule().id());
            terminal.line(
                    9,
                    Style.PLAIN,
                    finding.leading().lead().map(lead -> "at " + lead + ", ").orElse("") + "in "
                            + each.in().jvm().name());
        }
    }

    private static void blindness(Overview overview, Terminal terminal) {
        if (!overview.blind().isEmpty()) {
            terminal.blank();
            terminal.line(
                    0,
                    Style.WARNING,
                    "Not seen whole: " + Words.count(overview.blind().size(), "JVM"));
            overview.blind().entrySet().stream()
                    .limit(SITES)
                    .forEach(jvm -> terminal.line(
                            2,
                            Style.PLAIN,
                            overview.nameOf(jvm.getKey()) + ": "
                                    + jvm.getValue().get(0).words()));
        }
    }

    private static void sites(String heading, Stream<Table.Row> rows, LongFunction<String> words, Terminal terminal) {
        List<Map.Entry<String, Long>> largest =
                rows.collect(Collectors.toMap(Table.Row::label, Table.Row::value, Long::sum)).entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(SITES)
                        .toList();
        if (!largest.isEmpty()) {
            terminal.blank();
            terminal.line(0, Style.STRONG, heading);
            largest.forEach(site ->
                    terminal.line(0, Style.PLAIN, "%9s  %s".formatted(words.apply(site.getValue()), site.getKey())));
        }
    }
}
