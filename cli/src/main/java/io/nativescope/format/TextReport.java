package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.format.Terminal.Style;
import io.nativescope.gate.Standing;
import io.nativescope.gate.Verdict;
import io.nativescope.read.Sources;
import io.nativescope.terms.Frame;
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
        Account.of(verdict.recordings()).ifPresent(this::account);
        verdict.findings().forEach(this::finding);
        terminal.paragraph(0, 0, Style.STRONG, verdict.summary());
        Footer.lines(verdict).forEach(line -> terminal.paragraph(0, 2, Style.FAINT, line));
    }

    private void account(Account account) {
        terminal.paragraph(0, 2, Style.STRONG, account.title());
        account.lines()
                .forEach(line -> terminal.line(
                        2,
                        Style.PLAIN,
                        String.format("%-23s%-22s%s", line.name(), line.change(), sparkline(line.points()))
                                .stripTrailing()));
        account.failures().forEach(failure -> terminal.paragraph(2, 2, Style.PLAIN, failure));
        terminal.blank();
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
            terminal.paragraph(2, 0, Style.FAINT, "the baseline has " + Words.number(judged.earlierCount()));
        } else {
            List<String> facts = shortened(judged.facts(), FACTS);
            terminal.paragraph(2, 2, Style.PLAIN, facts.get(0) + sparkline(finding.trend()));
            facts.stream().skip(1).forEach(fact -> terminal.paragraph(2, 2, Style.PLAIN, fact));
            for (LabelledStack related : finding.stacks()) {
                terminal.paragraph(2, 2, Style.PLAIN, related.label());
                stack(related.stack(), related.label().isEmpty() ? 2 : 4);
            }
            terminal.paragraph(2, 0, Style.PLAIN, finding.advice());
        }
        terminal.blank();
    }

    private void stack(Stack stack, int indent) {
        stack.site().ifPresent(site -> {
            terminal.paragraph(indent, 5, Style.STRONG, "at " + site);
            sources.find(site)
                    .ifPresent(line -> terminal.line(indent + 3, Style.PLAIN, line.number() + " | " + line.text()));
            List<Frame> callers =
                    stack.frames().subList(stack.blamed() + 1, stack.frames().size());
            shortened(callers.stream().map(frame -> "at " + frame).toList(), FRAMES)
                    .forEach(line -> terminal.paragraph(indent, 5, Style.FAINT, line));
        });
    }

    private static List<String> shortened(List<String> lines, int most) {
        return lines.size() <= most
                ? lines
                : Stream.concat(lines.stream().limit(most), Stream.of("... " + (lines.size() - most) + " more"))
                        .toList();
    }

    private static String sparkline(List<Point> trend) {
        long peak = trend.stream().mapToLong(Point::value).max().orElse(0);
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
