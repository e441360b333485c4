package io.nativescope.format;

import com.google.gson.JsonObject;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.text.Times;
import io.nativescope.analysis.text.Words;
import io.nativescope.diff.Comparison;
import io.nativescope.diff.Side;
import io.nativescope.diff.SiteChanges;
import io.nativescope.files.Problem;
import io.nativescope.format.Terminal.Style;
import io.nativescope.terms.Frame;
import io.nativescope.top.Holding;
import io.nativescope.top.Measure;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a comparison as text, as JSON or as a page. */
public final class DiffReport {
    private static final int SCHEMA = 1;
    private static final int FRAMES = 12;

    private record JsonDiff(
            int schema,
            JsonSide before,
            JsonSide after,
            boolean perJvm,
            List<JsonFigure> account,
            List<JsonSite> sites,
            Map<String, Long> unlisted,
            List<String> notes,
            List<Problem> problems) {}

    private record JsonSide(String name, List<JsonObject> jvms) {}

    private record JsonTimes(String start, String end) {}

    private record JsonFigure(String id, String name, int depth, long before, long after, long change) {}

    private record JsonSite(
            String status,
            String unit,
            String what,
            long before,
            long after,
            long change,
            boolean estimated,
            Json.Place site,
            Json.Place caller,
            Integer earlierLine,
            List<Json.Place> stack,
            List<Json.NativePlace> nativeStack) {}

    /** A line of a table, for the page's template too. */
    public record Row(String name, int depth, String before, String after, String change, String label) {}

    private final Comparison comparison;
    private final List<SiteChanges> changes;
    private final List<Problem> problems;
    private final long limit;

    /** Text and pages list {@code limit} sites for each sort of change. */
    public DiffReport(Comparison comparison, List<Problem> problems, long limit) {
        this.comparison = comparison;
        this.problems = problems;
        this.limit = limit;
        changes = comparison.sites();
    }

    public void writeText(Terminal terminal, boolean stacks) {
        sides().forEach(side -> terminal.paragraph(0, 2, Style.STRONG, side));
        terminal.blank();
        List<Row> account = account();
        String columns = TextReport.accountColumns(account.stream().mapToInt(row -> 2 * row.depth + row.name.length()));
        terminal.line(2, Style.FAINT, columns.formatted("", "before", "after", "change"));
        account.forEach(row -> terminal.line(
                2,
                Style.PLAIN,
                columns.formatted("  ".repeat(row.depth) + row.name, row.before, row.after, row.change)));
        changes.forEach(some -> sites(some, terminal, stacks));
        terminal.blank();
        notes().forEach(note -> terminal.paragraph(0, 2, Style.FAINT, note));
    }

    private void sites(SiteChanges some, Terminal terminal, boolean stacks) {
        String columns = "  %-7s %9s %9s %9s  ";
        terminal.blank();
        terminal.paragraph(0, 0, Style.STRONG, some.measure().noun() + ", by site");
        terminal.line(
                0,
                Style.FAINT,
                some.sites().isEmpty()
                        ? "  No site has changed."
                        : columns.formatted("", "before", "after", "change").stripTrailing());
        for (SiteChanges.Site site : shown(some)) {
            Row row = row(site, some.measure());
            terminal.row(columns.formatted(row.name, row.before, row.after, row.change), row.label);
            site.largest().stack().frames().stream()
                    .limit(stacks ? FRAMES : 0)
                    .forEach(frame -> terminal.unbroken(8, Style.FAINT, "at " + frame));
        }
        rest(some).forEach(line -> terminal.paragraph(2, 0, Style.FAINT, line));
    }

    public void writePage(PrintWriter out) {
        List<Map<String, Object>> tables = changes.stream()
                .map(some -> Map.<String, Object>of(
                        "title", some.measure().noun() + ", by site",
                        "rows",
                                shown(some).stream()
                                        .map(site -> row(site, some.measure()))
                                        .toList(),
                        "rest", rest(some),
                        "flames", Flames.ofChanges(some, comparison).stream().toList()))
                .toList();
        Page.write(
                "diff",
                "what has changed",
                Map.of("sides", sides(), "account", account(), "tables", tables, "footer", notes()),
                out);
    }

    public void writeJson(PrintWriter out) {
        Json.print(
                new JsonDiff(
                        SCHEMA,
                        json(comparison.before()),
                        json(comparison.after()),
                        comparison.isPerJvm(),
                        comparison.account().stream()
                                .map(each -> new JsonFigure(
                                        each.id(),
                                        each.name(),
                                        each.depth(),
                                        each.before(),
                                        each.after(),
                                        each.after() - each.before()))
                                .toList(),
                        changes.stream()
                                .flatMap(some -> some.sites().stream().map(site -> json(site, some.measure())))
                                .toList(),
                        changes.stream()
                                .collect(Collectors.toMap(
                                        some -> some.measure().id(), SiteChanges::unlisted, Long::sum, TreeMap::new)),
                        comparison.notes(),
                        problems),
                out);
    }

    private static JsonSide json(Side side) {
        return new JsonSide(
                side.name(),
                side.jvms().stream()
                        .map(jvm -> Json.joined(
                                Json.Who.of(jvm.identity()),
                                new JsonTimes(jvm.start().toString(), jvm.end().toString())))
                        .toList());
    }

    private static JsonSite json(SiteChanges.Site site, Measure measure) {
        Holding holding = site.largest();
        return new JsonSite(
                site.change().id(),
                measure.id(),
                holding.what(),
                site.before(),
                site.after(),
                site.after() - site.before(),
                holding.exactness().isEstimate(),
                holding.stack().site().map(Json.Place::of).orElse(null),
                holding.stack().caller().map(Json.Place::of).orElse(null),
                site.movedFrom().map(Frame::line).orElse(null),
                Json.Place.all(holding.stack()),
                Json.NativePlace.all(holding.nativeStack()));
    }

    private List<String> sides() {
        return List.of("Before: " + words(comparison.before()), "After:  " + words(comparison.after()));
    }

    private static String words(Side side) {
        RecordedJvm last = Collections.max(side.jvms(), Comparator.comparing(RecordedJvm::end));
        String who = side.jvms().size() == 1
                ? last.identity().nameWithLabels() + ", " + Words.duration(Duration.between(last.start(), last.end()))
                        + " into its recording"
                : Words.count(side.jvms().size(), "JVM") + " of "
                        + side.jvms().stream()
                                .map(jvm -> jvm.identity().titleWithLabels())
                                .distinct()
                                .sorted()
                                .collect(Collectors.joining(", "));
        return side.name() + ": " + who + ", at " + Times.whole(last.end());
    }

    private List<Row> account() {
        return comparison.account().stream()
                .filter(Comparison.Figure::isWorthShowing)
                .map(figure -> row(figure.name(), figure.depth(), figure.before(), figure.after(), Measure.BYTES, ""))
                .toList();
    }

    /** The greatest changes of each sort. */
    private List<SiteChanges.Site> shown(SiteChanges some) {
        return Stream.of(SiteChanges.Change.values())
                .flatMap(change -> some.sites().stream()
                        .filter(site -> site.change() == change)
                        .sorted(Comparator.comparingLong(site -> -Math.abs(site.after() - site.before())))
                        .limit(limit))
                .sorted(Comparator.comparingLong(site -> site.before() - site.after()))
                .toList();
    }

    private List<String> rest(SiteChanges some) {
        List<String> lines = new ArrayList<>();
        int hidden = some.sites().size() - shown(some).size();
        if (hidden > 0) {
            lines.add("... " + Words.number(hidden) + " more, which a higher --limit shows");
        }
        if (some.unlisted() != 0) {
            lines.add("Changes that are tiny, or within the error of sampling: "
                    + Words.signed(some.unlisted(), some.measure()::words) + " in all");
        }
        return lines;
    }

    private static Row row(SiteChanges.Site site, Measure measure) {
        return row(
                site.change().toString(),
                0,
                site.before(),
                site.after(),
                measure,
                site.largest().label()
                        + site.movedFrom()
                                .map(line -> ", was line " + line.line())
                                .orElse(""));
    }

    private static Row row(String name, int depth, long before, long after, Measure measure, String label) {
        return new Row(
                name,
                depth,
                measure.words(before),
                measure.words(after),
                Words.signed(after - before, measure::words),
                label);
    }

    private List<String> notes() {
        return Stream.concat(comparison.notes().stream(), Footer.errors(problems).stream())
                .toList();
    }
}
