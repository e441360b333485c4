package io.nativescope.format;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.text.Words;
import io.nativescope.files.Problem;
import io.nativescope.format.Json.Place;
import io.nativescope.top.Table;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints ranked tables, as text or as JSON. */
public final class TopReport {
    private static final int SCHEMA = 1;
    private static final int FRAMES = 12;
    private static final String COLUMNS = "%4s %6s %7s %11s %11s  ";

    private record Ranked(int rank, double share, double runningShare, Table.Row row) {}

    private record JsonTables(
            int schema, Json.Span window, List<Json.Who> jvms, List<JsonTable> tables, List<Problem> problems) {}

    private record JsonTable(
            String id, String title, String unit, boolean sampled, String note, long total, List<Object> rows) {}

    private record JsonRow(
            int rank,
            double share,
            double runningShare,
            String label,
            long value,
            long count,
            Place site,
            Place caller) {}

    private record JsonStack(List<Place> stack) {}

    private final List<RecordedJvm> jvms;
    private final Window window;
    private final int limit;
    private final boolean stacks;

    public TopReport(Analysis analysis, int limit, boolean stacks) {
        jvms = analysis.jvms();
        window = analysis.window();
        this.limit = limit;
        this.stacks = stacks;
    }

    public void writeText(List<Table> tables, Terminal terminal) {
        tables.forEach(table -> table(table, terminal));
        Footer.scope(jvms, window).forEach(line -> terminal.paragraph(0, 2, Terminal.Style.FAINT, line));
    }

    private void table(Table table, Terminal terminal) {
        terminal.paragraph(0, 0, Terminal.Style.STRONG, table.title());
        String heading = COLUMNS.formatted(
                "rank", "share", "running", table.unit().replace("nanoseconds", "time"), table.secondName());
        terminal.line(
                0, Terminal.Style.FAINT, table.rows().isEmpty() ? "  None was recorded." : heading.stripTrailing());
        ranked(table).forEach(ranked -> row(table, ranked, terminal));
        if (table.rows().size() > limit) {
            terminal.line(
                    2, Terminal.Style.FAINT, "... " + Words.number(table.rows().size() - limit) + " more");
        }
        terminal.paragraph(2, 0, Terminal.Style.FAINT, table.note());
        terminal.blank();
    }

    private void row(Table table, Ranked ranked, Terminal terminal) {
        Table.Row row = ranked.row();
        String value = switch (table.unit()) {
            case "bytes" -> row.value() == 0 ? "?" : Words.bytes(row.value());
            case "nanoseconds" -> Words.duration(Duration.ofNanos(row.value()));
            default -> Words.number(row.value());
        };
        String figures = COLUMNS.formatted(
                ranked.rank(),
                percent(ranked.share()),
                percent(ranked.runningShare()),
                value,
                table.secondName().isEmpty() ? "" : Words.number(row.second()));
        terminal.row(figures, row.label());
        if (hasStacks(table)) {
            row.stack().frames().stream()
                    .limit(FRAMES)
                    .forEach(frame -> terminal.paragraph(8, 3, Terminal.Style.FAINT, "at " + frame));
        }
    }

    public void writeJson(List<Table> tables, List<Problem> problems, PrintWriter out) {
        Json.print(
                new JsonTables(
                        SCHEMA,
                        Json.Span.of(window),
                        jvms.stream().map(jvm -> Json.Who.of(jvm.identity())).toList(),
                        tables.stream().map(this::json).toList(),
                        problems),
                out);
    }

    private JsonTable json(Table table) {
        List<Object> rows = new ArrayList<>();
        for (Ranked ranked : ranked(table)) {
            Table.Row row = ranked.row();
            Place site = row.stack().site().map(Place::of).orElse(null);
            JsonRow json = new JsonRow(
                    ranked.rank(),
                    ranked.share(),
                    ranked.runningShare(),
                    row.label(),
                    row.value(),
                    row.second(),
                    site,
                    row.stack().caller().map(Place::of).orElse(null));
            rows.add(hasStacks(table) ? Json.joined(json, new JsonStack(Place.all(row.stack()))) : json);
        }
        return new JsonTable(
                table.id(), table.title(), table.unit(), table.sampled(), table.note(), table.total(), rows);
    }

    private boolean hasStacks(Table table) {
        return stacks || table.id().equals("out-of-memory");
    }

    private List<Ranked> ranked(Table table) {
        List<Ranked> ranked = new ArrayList<>();
        double total = Math.max(1, table.total());
        long running = 0;
        for (Table.Row row :
                table.rows().subList(0, Math.min(limit, table.rows().size()))) {
            running += row.value();
            ranked.add(new Ranked(ranked.size() + 1, row.value() / total, running / total, row));
        }
        return ranked;
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
