package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Words;
import io.nativescope.gate.Verdict;
import io.nativescope.read.Sources;
import java.io.PrintWriter;

/** Markdown, for a CI job's summary. */
final class MarkdownReport {
    /** GitHub drops a summary of more than 1 MB. */
    private static final int FINDINGS = 50;

    private static final int FRAMES = 8;

    private MarkdownReport() {}

    static void write(Verdict verdict, Sources sources, PrintWriter out) {
        out.println("## nativescope: " + text(verdict.tally()));
        verdict.findings().stream().limit(FINDINGS).forEach(judged -> finding(judged, sources, out));
        if (verdict.findings().size() > FINDINGS) {
            out.println("\nThe other formats list "
                    + Words.count(verdict.findings().size() - FINDINGS, "more finding") + '.');
        }
        out.println("\n---\n");
        Footer.lines(verdict).forEach(line -> out.println("- " + text(line)));
    }

    private static void finding(Verdict.Judged judged, Sources sources, PrintWriter out) {
        Finding finding = judged.finding();
        out.println("\n### " + judged.label() + ": " + text(finding.summary()) + " (`"
                + finding.rule().id() + "`)\n");
        judged.facts().forEach(fact -> out.println("- " + text(fact)));
        if (finding.stack().site().isPresent()) {
            // No line in here starts with a backtick, so none can end the block.
            out.println("\n```");
            finding.stack().frames().stream()
                    .skip(finding.stack().blamed())
                    .limit(FRAMES)
                    .forEach(frame -> out.println("at " + Terminal.safe(frame.toString())));
            sources.nearest(finding.stack())
                    .ifPresent(line ->
                            out.println(Terminal.safe("in " + line.path() + ':' + line.number() + ": " + line.text())));
            out.println("```");
        }
        out.println('\n' + text(finding.advice()));
    }

    private static String text(String text) {
        return Terminal.safe(text)
                .replaceAll("[\\\\`*_\\[\\]#|~$@]|:(?=//)|(?<=www)\\.", "\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
