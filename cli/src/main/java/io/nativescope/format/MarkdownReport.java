package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.files.Sources;
import io.nativescope.gate.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Markdown, for a CI job's summary. */
final class MarkdownReport {
    /** GitHub drops a summary of more than 1 MB. */
    private static final int FINDINGS = 50;

    private static final int FRAMES = 8;

    private MarkdownReport() {}

    static void write(Verdict verdict, Sources sources, PrintWriter out) {
        out.println("## nativescope: " + text(verdict.summary()));
        List<JvmRow> jvms = JvmRow.of(verdict);
        List<Account> accounts = Account.notable(verdict.recordings());
        if (jvms.isEmpty()) {
            accounts.forEach(account -> account(account, out));
            findings(verdict, sources, out);
        } else {
            jvms(jvms, out);
            findings(verdict, sources, out);
            out.println("\n### Memory");
            accounts.forEach(account -> account(account, out));
        }
        out.println("\n---\n");
        Footer.lines(verdict).forEach(line -> out.println("- " + text(line)));
    }

    private static void jvms(List<JvmRow> rows, PrintWriter out) {
        out.println("\n| " + Words.count(rows.size(), "JVM")
                + " | labels | size | change | trend | ending | worst finding |\n|---|---|--:|--:|---|---|---|");
        rows.stream()
                .limit(FINDINGS)
                .forEach(row -> out.println(Stream.of(
                                row.name(),
                                row.labels(),
                                row.size(),
                                row.change(),
                                row.trend(),
                                row.ending(),
                                row.verdict())
                        .map(MarkdownReport::text)
                        .collect(Collectors.joining(" | ", "| ", " |"))));
    }

    private static void account(Account account, PrintWriter out) {
        out.println("\n| " + text(account.title()) + " | first | peak | last |\n|---|--:|--:|--:|");
        account.lines()
                .forEach(line -> out.println("| " + "&emsp;".repeat(line.depth())
                        + String.join(" | ", text(line.name()), line.first(), line.peak(), line.last()) + " |"));
        account.notes().forEach(note -> out.println('\n' + text(note)));
    }

    private static void findings(Verdict verdict, Sources sources, PrintWriter out) {
        List<Verdict.Judged> lines = verdict.byLine();
        if (lines.size() > FINDINGS) {
            out.println();
            Tally.of(lines).stream().limit(FINDINGS).forEach(line -> out.println("- " + text(line)));
        }
        lines.stream().limit(FINDINGS).forEach(judged -> finding(judged, sources, out));
        if (lines.size() > FINDINGS) {
            out.println("\nThe other formats list " + Words.count(lines.size() - FINDINGS, "more finding") + '.');
        }
    }

    private static void finding(Verdict.Judged judged, Sources sources, PrintWriter out) {
        Finding finding = judged.finding();
        out.println("\n### " + judged.label() + ": " + text(finding.headline()) + " (`"
                + finding.rule().id() + "`)\n");
        judged.facts().forEach(fact -> out.println("- " + text(fact)));
        nativeStack(finding.nativeStack(), sources, out);
        for (LabelledStack related : finding.stacks()) {
            out.print(related.label().isEmpty() ? "" : '\n' + text(related.label()) + '\n');
            nativeStack(related.nativeStack(), sources, out);
            stack(related.stack(), sources, out);
        }
        out.println('\n' + text(finding.advice()));
    }

    private static void nativeStack(List<NativeFrame> frames, Sources sources, PrintWriter out) {
        if (!frames.isEmpty()) {
            out.println("\n```");
            sources.show(frames, FRAMES).forEach(line -> out.println(Terminal.safe(line)));
            out.println("```");
        }
    }

    private static void stack(Stack stack, Sources sources, PrintWriter out) {
        if (stack.site().isPresent()) {
            // No line in here starts with a backtick, so none can end the block.
            out.println("\n```");
            out.println("at " + Terminal.safe(stack.lead().orElseThrow().toString()));
            stack.wayToSite().ifPresent(way -> out.println("   " + Terminal.safe(way)));
            stack.fromLead().stream()
                    .limit(FRAMES)
                    .skip(1)
                    .forEach(frame -> out.println("at " + Terminal.safe(frame.toString())));
            sources.nearest(stack)
                    .ifPresent(line ->
                            out.println(Terminal.safe("in " + line.path() + ':' + line.number() + ": " + line.text())));
            out.println("```");
        }
    }

    private static String text(String text) {
        return Terminal.safe(text)
                .replaceAll("[\\\\`*_\\[\\]#|~$@]|:(?=//)|(?<=www)\\.", "\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
