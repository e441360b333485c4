package io.nativescope.cli;

import io.nativescope.analysis.Report;
import io.nativescope.analysis.Severity;
import io.nativescope.analysis.Thresholds;
import io.nativescope.format.JsonReport;
import io.nativescope.format.Terminal;
import io.nativescope.format.TextReport;
import io.nativescope.format.Verdict;
import io.nativescope.read.Events;
import io.nativescope.read.Recordings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options and the work that every command which ends in a report shares. */
final class Reporting {
    enum Format {
        TEXT,
        JSON;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(names = "--format", paramLabel = "FORMAT", description = "${COMPLETION-CANDIDATES}. Default: text.")
    private Format format = Format.TEXT;

    /** Reports on recordings, and returns the exit status. */
    int report(List<Path> paths) {
        Recordings recordings = Recordings.find(paths);
        Report report = Events.analyse(recordings, Thresholds.DEFAULT);
        Verdict verdict = new Verdict(report, recordings.problems(), recordings.unflushed());
        verdict.problems().forEach(problem -> Main.say(spec.commandLine(), problem));
        if (report.recordings().isEmpty() && report.findings().isEmpty()) {
            return Main.NOT_JUDGED;
        }
        PrintWriter out = spec.commandLine().getOut();
        switch (format) {
            case TEXT -> new TextReport(new Terminal(out, false)).write(verdict);
            case JSON -> JsonReport.write(verdict, out);
        }
        out.flush();
        if (!verdict.problems().isEmpty()) {
            return Main.NOT_JUDGED;
        }
        return verdict.count(Severity.WARNING) > 0 ? Main.WARNINGS : Main.CLEAN;
    }
}
