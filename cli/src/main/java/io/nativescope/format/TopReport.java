package io.nativescope.format;

import io.nativescope.analysis.text.Words;
import io.nativescope.read.Problem;
import io.nativescope.top.Table;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Prints ranked tables, as text or as JSON. */
public final class TopReport {
    private static final int SCHEMA = 1;
    private static final int FRAMES = 12;
    private static final String COLUMNS = "%4s %6s %7s %11s %11s  ";

    private static final Pattern PACKAGE = Pattern.compile("(?<![\\w.$])(?:[a-z]\\w{0,40}\\.){1,20}(?=[A-Z])");

    private record Ranked(int rank, double share, double runningShare, Table.Row row) {}

    private final int limit;
    private final boolean stacks;

    public TopReport(int limit, boolean stacks) {
        this.limit = limit;
        this.stacks = stacks;
    }

    public void writeText(List<Table> tables, Terminal terminal) {
        for (Table table : tables) {
            terminal.paragraph(0, 0, Terminal.Style.STRONG, table.title());
            String heading = COLUMNS.formatted(
                    "rank", "share", "running", table.unit().replace("nanoseconds", "time"), table.secondName());
            terminal.line(
                    0, Terminal.Style.FAINT, table.rows().isEmpty() ? "  None was recorded." : heading.stripTrailing());
            ranked(table).forEach(ranked -> row(table, ranked, terminal));
            if (table.rows().size() > limit) {
                terminal.line(
                        2,
                        Terminal.Style.FAINT,
                        "... " + Words.number(table.rows().size() - limit) + " more");
            }
            terminal.paragraph(2, 0, Terminal.Style.FAINT, table.note());
            terminal.blank();
        }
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
        // Without their packages, most names fit the line.
        String label = figures.length() + row.label().length() > Terminal.WIDTH
                ? PACKAGE.matcher(row.label()).replaceAll("")
                : row.label();
        terminal.paragraph(0, figures.length(), Terminal.Style.PLAIN, figures + label);
        if (hasStacks(table)) {
            row.stack().frames().stream()
                    .limit(FRAMES)
                    .forEach(frame -> terminal.paragraph(8, 3, Terminal.Style.FAINT, "at " + frame));
        }
    }

    public void writeJson(List<Table> tables, List<Problem> problems, PrintWriter out) {
        Json.print(
                Json.object(
                        "schema",
                        SCHEMA,
                        "tables",
                        tables.stream().map(this::json).toList(),
                        "problems",
                        problems),
                out);
    }

    private Object json(Table table) {
        List<Object> rows = new ArrayList<>();
        for (Ranked ranked : ranked(table)) {
            Table.Row row = ranked.row();
            Map<String, Object> json = Json.object(
                    "rank",
                    ranked.rank(),
                    "share",
                    ranked.share(),
                    "runningShare",
                    ranked.runningShare(),
                    "label",
                    row.label(),
                    "value",
                    row.value(),
                    "count",
                    row.second(),
                    "site",
                    row.stack().site().map(Json::frame).orElse(null));
            if (hasStacks(table)) {
                json.put("stack", row.stack().frames().stream().map(Json::frame).toList());
            }
            rows.add(json);
        }
        return Json.object(
                "id",
                table.id(),
                "title",
                table.title(),
                "unit",
                table.unit(),
                "sampled",
                table.sampled(),
                "note",
                table.note(),
                "total",
                table.total(),
                "rows",
                rows);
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
