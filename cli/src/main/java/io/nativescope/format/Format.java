package io.nativescope.format;

import io.nativescope.analysis.Analysis;
import io.nativescope.files.Sources;
import io.nativescope.gate.Verdict;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** The forms of a report. */
public enum Format {
    TEXT(".txt"),
    JSON(".json"),
    SARIF(".sarif"),
    JUNIT(".xml"),
    MARKDOWN(".md"),
    HTML(".html");

    private final String extension;

    Format(String extension) {
        this.extension = extension;
    }

    /** The format that a file's name suggests. */
    public static Format of(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT).replace(".sarif.json", ".sarif");
        return Stream.of(values())
                .filter(format -> name.endsWith(format.extension))
                .findFirst()
                .orElse(TEXT);
    }

    /** {@code all} has the text show every finding, and not only the worst. */
    public void write(
            Verdict verdict, Analysis analysis, Sources sources, PrintWriter out, boolean colour, boolean all) {
        switch (this) {
            case TEXT -> new TextReport(new Terminal(out, colour), sources).write(verdict, all);
            case JSON -> JsonReport.write(verdict, out);
            case SARIF -> SarifReport.write(verdict, sources, out);
            case JUNIT -> JunitReport.write(verdict, sources, out);
            case MARKDOWN -> MarkdownReport.write(verdict, sources, out);
            case HTML -> HtmlReport.write(verdict, analysis, sources, out);
        }
        out.flush();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
