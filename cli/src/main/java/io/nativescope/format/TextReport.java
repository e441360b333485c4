package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.files.Sources;
import io.nativescope.format.Terminal.Style;
import io.nativescope.gate.Standing;
import io.nativescope.gate.Verdict;
import io.nativescope.terms.Frame;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report for people: how many, of what, where, how we know, and what to do. */
public final class TextReport {
    private static final int FRAMES = 5;
    private static final int FACTS = 18;
    /** Past this many findings, the report opens with an overview and shows only the worst. */
    private static final int IN_FULL = 20;

    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final int SPARKS = 12;
    private static final int LONGEST_NAME = 44;

    private final Terminal terminal;

    private final Sources sources;

    TextReport(Terminal terminal, Sources sources) {
        this.terminal = terminal;
        this.sources = sources;
    }

    /** One finding, without colour. */
    public static String of(Verdict.Judged judged, Sources sources) {
        StringWriter text = new StringWriter();
        new TextReport(new Terminal(new PrintWriter(text), false), sources).finding(judged, true);
        return text.toString();
    }

    /** Shows every finding if {@code all} is set, and otherwise the worst. */
    void write(Verdict verdict, boolean all) {
        List<JvmRow> jvms = JvmRow.of(verdict);
        List<Account> accounts = Account.notable(verdict.recordings());
        if (jvms.isEmpty()) {
            accounts.forEach(this::account);
            findings(verdict, all);
        } else {
            // Under one JVM's account, another's findings would read as its own.
            jvms(jvms, all);
            findings(verdict, all);
            accounts.forEach(this::account);
        }
        terminal.paragraph(0, 0, Style.STRONG, verdict.summary());
        Footer.lines(verdict).forEach(line -> terminal.paragraph(0, 2, Style.FAINT, line));
    }

    private void jvms(List<JvmRow> all, boolean showsAll) {
        List<JvmRow> rows =
                all.stream().limit(showsAll ? Long.MAX_VALUE : IN_FULL).toList();
        String columns = "%-" + width(rows, JvmRow::name, 9) + "s %8s %8s %-" + SPARKS + "s %-"
                + width(rows, JvmRow::ending, 6) + "s  %-" + width(rows, JvmRow::verdict, 13) + "s  %s";
        boolean hasLabels = rows.stream().anyMatch(row -> !row.labels().isEmpty());
        terminal.paragraph(
                0,
                4,
                Style.STRONG,
                columns.formatted(
                                Words.count(all.size(), "JVM"),
                                "size",
                                "change",
                                "trend",
                                "ending",
                                "worst finding",
                                hasLabels ? "labels" : "")
                        .stripTrailing());
        rows.forEach(row -> terminal.paragraph(
                0,
                4,
                Style.PLAIN,
                columns.formatted(
                                row.name(),
                                row.size(),
                                row.change(),
                                row.trend(),
                                row.ending(),
                                row.verdict(),
                                row.labels())
                        .stripTrailing()));
        if (rows.size() < all.size()) {
            terminal.line(0, Style.FAINT, "... " + Words.number(all.size() - rows.size()) + " more, which --all shows");
        }
        terminal.blank();
    }

    private static int width(List<JvmRow> rows, Function<JvmRow, String> column, int least) {
        return rows.stream().map(column).mapToInt(String::length).reduce(least, Math::max);
    }

    private void findings(Verdict verdict, boolean all) {
        List<Verdict.Judged> lines = verdict.byLine();
        if (lines.size() > IN_FULL) {
            overview(lines);
        }
        Map<Boolean, List<Verdict.Judged>> byFault = lines.stream()
                .collect(Collectors.partitioningBy(
                        judged -> judged.finding().libraryAtFault().isPresent()));
        int most = all ? Integer.MAX_VALUE : IN_FULL;
        byFault.get(false).stream().limit(most).forEach(judged -> finding(judged, all));
        if (!byFault.get(true).isEmpty()) {
            terminal.paragraph(0, 0, Style.STRONG, "In the native code of libraries:");
            terminal.blank();
            byFault.get(true).stream().limit(most).forEach(judged -> finding(judged, all));
        }
        long hidden = byFault.values().stream()
                .mapToLong(some -> Math.max(0, some.size() - most))
                .sum();
        if (hidden > 0) {
            terminal.paragraph(
                    0,
                    0,
                    Style.PLAIN,
                    "Not shown: " + Words.count(hidden, "more finding")
                            + ". To see all, add --all, or --output report.html.");
        }
    }

    private void overview(List<Verdict.Judged> lines) {
        terminal.paragraph(0, 0, Style.STRONG, Words.count(lines.size(), "finding") + ", by rule, kind and call:");
        shortened(Tally.of(lines), IN_FULL).forEach(line -> terminal.paragraph(2, 2, Style.PLAIN, line));
        terminal.blank();
    }

    /** The format of a name, of one of these widths, and three figures. */
    static String accountColumns(IntStream widths) {
        return "%-" + Math.min(widths.max().orElse(1), LONGEST_NAME) + '.' + LONGEST_NAME + "s %9s %9s %9s";
    }

    private void account(Account account) {
        terminal.paragraph(0, 2, Style.STRONG, account.title());
        String columns =
                accountColumns(account.lines().stream()
                                .mapToInt(line -> 2 * line.depth() + line.name().length())) + "%s";
        terminal.line(2, Style.FAINT, columns.formatted("", "first", "peak", "last", ""));
        for (Account.Line line : account.lines()) {
            terminal.line(
                    2,
                    Style.PLAIN,
                    columns.formatted(
                            "  ".repeat(line.depth()) + line.name(),
                            line.first(),
                            line.peak(),
                            line.last(),
                            sparkline(line.points())));
        }
        account.notes().forEach(note -> terminal.paragraph(2, 2, Style.PLAIN, note));
        terminal.blank();
    }

    private void finding(Verdict.Judged judged, boolean all) {
        Finding finding = judged.finding();
        boolean known = judged.standing() == Standing.KNOWN;
        Style style = known ? Style.FAINT : finding.severity() == Severity.WARNING ? Style.WARNING : Style.INFO;
        terminal.heading(
                style,
                String.format("%-9s", judged.label()),
                finding.headline() + (judged.isOneOff() ? " in one-off calls" : ""),
                finding.rule().id());
        if (known) {
            finding.leading().lead().ifPresent(lead -> terminal.unbroken(2, Style.FAINT, "at " + lead));
            terminal.paragraph(2, 0, Style.FAINT, "the baseline has " + Words.number(judged.earlierCount()));
        } else if (all || !judged.isOneOff()) {
            List<String> facts = shortened(judged.facts(), FACTS);
            terminal.paragraph(2, 2, Style.PLAIN, facts.get(0) + sparkline(finding.trend()));
            facts.stream().skip(1).forEach(fact -> terminal.paragraph(2, 2, Style.PLAIN, fact));
            nativeStack(finding.nativeStack(), 2);
            for (LabelledStack related : finding.stacks()) {
                terminal.paragraph(2, 2, Style.PLAIN, related.label());
                nativeStack(related.nativeStack(), 4);
                stack(related.stack(), related.label().isEmpty() ? 2 : 4);
            }
            terminal.paragraph(2, 0, Style.PLAIN, finding.advice());
        }
        terminal.blank();
    }

    private void nativeStack(List<NativeFrame> frames, int indent) {
        for (String line : sources.show(frames, FRAMES)) {
            if (line.startsWith(" ")) {
                terminal.line(indent + 3, Style.PLAIN, line.strip());
            } else {
                terminal.unbroken(indent, Style.FAINT, line);
            }
        }
    }

    private void stack(Stack stack, int indent) {
        stack.lead().ifPresent(lead -> {
            terminal.unbroken(indent, Style.STRONG, "at " + lead);
            sources.find(lead)
                    .ifPresent(line -> terminal.line(indent + 3, Style.PLAIN, line.number() + " | " + line.text()));
            stack.wayToSite().ifPresent(way -> terminal.unbroken(indent + 3, Style.FAINT, way));
            List<Frame> callers = stack.fromLead().stream().skip(1).toList();
            // What calls a test or a handler by reflection is a framework, and says nothing of the fault.
            long telling = callers.stream()
                    .takeWhile(frame -> !frame.type().startsWith("jdk.internal.reflect."))
                    .count();
            shortened(callers.stream().map(frame -> "at " + frame).toList(), (int) Math.min(FRAMES, telling))
                    .forEach(line -> terminal.unbroken(indent, Style.FAINT, line));
        });
    }

    private static List<String> shortened(List<String> lines, int most) {
        return lines.size() <= most
                ? lines
                : Stream.concat(lines.stream().limit(most), Stream.of("... " + (lines.size() - most) + " more"))
                        .toList();
    }

    static String sparkline(List<Point> trend) {
        long peak = Point.peak(trend);
        if (trend.size() < 4 || peak <= 0) {
            return "";
        }
        int sparks = Math.min(SPARKS, trend.size());
        StringBuilder line = new StringBuilder("  ");
        for (int i = 0; i < sparks; i++) {
            long value =
                    Math.max(0, trend.get(i * (trend.size() - 1) / (sparks - 1)).value());
            line.append(BARS.charAt((int) Math.round((BARS.length() - 1.0) * value / peak)));
        }
        return line.toString();
    }
}
