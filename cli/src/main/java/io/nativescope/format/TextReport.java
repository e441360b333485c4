package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Frame;
import io.nativescope.analysis.Rule;
import io.nativescope.analysis.Severity;
import io.nativescope.analysis.Stack;
import io.nativescope.analysis.Words;
import io.nativescope.format.Terminal.Style;
import java.util.List;
import java.util.stream.Stream;

/** The report for people: how many, of what, where, how we know, and what to do. */
public final class TextReport {
    private static final int FRAMES = 5;
    private static final int WAITS = 16;
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final int SPARKS = 12;

    private final Terminal terminal;

    public TextReport(Terminal terminal) {
        this.terminal = terminal;
    }

    public void write(Verdict verdict) {
        verdict.report().findings().forEach(this::finding);
        terminal.paragraph(0, 0, Style.STRONG, Footer.tally(verdict));
        Footer.lines(verdict).forEach(line -> terminal.paragraph(0, 2, Style.FAINT, line));
    }

    private void finding(Finding finding) {
        Style style = finding.severity() == Severity.WARNING ? Style.WARNING : Style.INFO;
        terminal.heading(
                style,
                String.format("%-9s", finding.severity()),
                finding.summary(),
                finding.rule().id());
        if (finding.rule() == Rule.MPI_REQUEST_STALLED) {
            shortened(finding.evidence(), WAITS).forEach(wait -> terminal.paragraph(2, 2, Style.PLAIN, wait));
        } else {
            terminal.paragraph(2, 0, Style.PLAIN, String.join(", ", finding.evidence()) + sparkline(finding.trend()));
        }
        if (!finding.ranks().isEmpty()) {
            terminal.paragraph(2, 2, Style.PLAIN, "on " + Words.ranks(finding.ranks()));
        }
        if (!finding.examples().isEmpty()) {
            terminal.paragraph(2, 2, Style.PLAIN, "such as " + String.join(", ", finding.examples()));
        }
        stack(finding.stack());
        terminal.paragraph(2, 0, Style.PLAIN, finding.advice());
        terminal.blank();
    }

    private void stack(Stack stack) {
        stack.site().ifPresent(site -> {
            terminal.paragraph(2, 5, Style.STRONG, "at " + site);
            List<Frame> callers =
                    stack.frames().subList(stack.blamed() + 1, stack.frames().size());
            shortened(callers.stream().map(frame -> "at " + frame).toList(), FRAMES)
                    .forEach(line -> terminal.paragraph(2, 5, Style.FAINT, line));
        });
    }

    private static List<String> shortened(List<String> lines, int most) {
        return lines.size() <= most
                ? lines
                : Stream.concat(lines.stream().limit(most), Stream.of("... " + (lines.size() - most) + " more"))
                        .toList();
    }

    private static String sparkline(List<Finding.Point> trend) {
        long peak = trend.stream().mapToLong(Finding.Point::value).max().orElse(0);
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
