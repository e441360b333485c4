package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Frame;
import io.nativescope.analysis.Severity;
import io.nativescope.analysis.Stack;
import io.nativescope.format.Terminal.Style;
import io.nativescope.gate.Standing;
import io.nativescope.gate.Verdict;
import io.nativescope.read.Sources;
import java.util.List;
import java.util.stream.Stream;

/** The report for people: how many, of what, where, how we know, and what to do. */
final class TextReport {
    private static final int FRAMES = 5;
    private static final int FACTS = 18;
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final int SPARKS = 12;

    private final Terminal terminal;

    private final Sources sources;

    TextReport(Terminal terminal, Sources sources) {
        this.terminal = terminal;
        this.sources = sources;
    }

    void write(Verdict verdict) {
        verdict.findings().forEach(this::finding);
        terminal.paragraph(0, 0, Style.STRONG, verdict.tally());
        Footer.lines(verdict).forEach(line -> terminal.paragraph(0, 2, Style.FAINT, line));
    }

    void finding(Verdict.Judged judged) {
        Finding finding = judged.finding();
        boolean known = judged.standing() == Standing.KNOWN;
        Style style = known ? Style.FAINT : finding.severity() == Severity.WARNING ? Style.WARNING : Style.INFO;
        terminal.heading(
                style,
                String.format("%-9s", judged.label()),
                finding.summary(),
                finding.rule().id());
        if (known) {
            finding.stack().site().ifPresent(site -> terminal.paragraph(2, 5, Style.FAINT, "at " + site));
        } else {
            List<String> facts = shortened(judged.facts(), FACTS);
            terminal.paragraph(2, 2, Style.PLAIN, facts.get(0) + sparkline(finding.trend()));
            facts.stream().skip(1).forEach(fact -> terminal.paragraph(2, 2, Style.PLAIN, fact));
            stack(finding.stack());
            terminal.paragraph(2, 0, Style.PLAIN, finding.advice());
        }
        terminal.blank();
    }

    private void stack(Stack stack) {
        stack.site().ifPresent(site -> {
            terminal.paragraph(2, 5, Style.STRONG, "at " + site);
            sources.find(site).ifPresent(line -> terminal.line(5, Style.PLAIN, line.number() + " | " + line.text()));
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
