package io.nativescope.cli;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.files.BadInput;
import io.nativescope.files.DebugInfo;
import io.nativescope.files.Problem;
import io.nativescope.files.Sources;
import io.nativescope.files.Suppressions;
import io.nativescope.format.Format;
import io.nativescope.gate.Baseline;
import io.nativescope.gate.Gate;
import io.nativescope.gate.Verdict;
import io.nativescope.launch.WorkingFolder;
import io.nativescope.read.Crashes;
import io.nativescope.read.EventReader;
import io.nativescope.read.Recordings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options and the work that every command which ends in a report shares. */
final class Reporting {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "${COMPLETION-CANDIDATES}. Default: text, or what the name of --output suggests.")
    private Format format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where the report goes. Standard output then gets the text report, unless the file does.")
    private Path output;

    @Option(
            names = "--baseline",
            paramLabel = "FILE.json",
            description = "An earlier JSON report. Only what is new, or has grown well past it, fails.")
    private Path baseline;

    @Option(
            names = "--suppressions",
            paramLabel = "FILE",
            description = "Lines of RULE KIND FRAME patterns for findings to accept. May be repeated.")
    private List<Path> suppressions = new ArrayList<>();

    @Option(names = "--fail-on", paramLabel = "SEVERITY", description = "${COMPLETION-CANDIDATES}. Default: warning.")
    private Gate.FailOn failOn = Gate.FailOn.WARNING;

    @Option(
            names = "--sources",
            paramLabel = "DIR",
            description =
                    "Where to look for source files, and for native libraries with their debug information. May be repeated. Default: the current folder.")
    private List<Path> sources = new ArrayList<>();

    @Mixin
    private OwnOption own;

    @Option(names = "--all", description = "Show every finding in the text report, and not only the worst.")
    private boolean all;

    @Mixin
    private ThresholdOptions limits;

    private Gate gate;

    /** Reads and checks all that the options name, so that a mistake shows before a long run and not after it. */
    void prepare() throws BadInput {
        gate = new Gate(
                baseline == null ? Baseline.NONE : Baseline.read(baseline), Suppressions.read(suppressions), failOn);
        format = OutputFile.format(format, output);
        for (Path folder : sources) {
            if (!Files.isDirectory(folder)) {
                throw new BadInput(folder + ": there is no such folder");
            }
        }
        if (output != null) {
            OutputFile.prepare(
                    output,
                    Stream.concat(suppressions.stream(), Stream.ofNullable(format == Format.JSON ? null : baseline))
                            .toList());
        }
    }

    /** Reports on recordings, and returns the exit status. */
    int report(List<Path> paths) throws BadInput {
        return report(paths, new WindowOptions(), crashes -> {}, report -> Optional.empty());
    }

    /** {@code known} adds what the caller knows of crashes, and {@code doubt} says why a report proves nothing, if so. */
    int report(
            List<Path> paths, WindowOptions window, Consumer<Crashes> known, Function<Report, Optional<Problem>> doubt)
            throws BadInput {
        Verdict verdict;
        Analysis analysis;
        try (Recordings recordings = Recordings.find(paths, known)) {
            analysis = own.analysis(window.in(recordings));
            Report read =
                    EventReader.analyse(recordings, analysis, limits.thresholds(), Screen.progress(spec.commandLine()));
            WindowOptions.requireJvmIn(analysis);
            DebugInfo lines = new DebugInfo(folders());
            Report report = read.with(lines.addTo(read.findings()));
            verdict = gate.judge(
                    report,
                    Stream.of(recordings.problems().stream(), blindSpots(report), doubt.apply(report).stream())
                            .flatMap(some -> some)
                            .toList(),
                    Stream.concat(recordings.unflushed().stream(), lines.problem().stream())
                            .toList());
            // Where a finding fails the build, nothing passes for the sake of a gap.
            verdict = verdict.fails()
                    ? verdict
                    : gate.judge(
                            report,
                            Stream.concat(verdict.problems().stream(), gaps(report))
                                    .toList(),
                            verdict.notes());
        }
        verdict.problems().forEach(problem -> Main.say(spec.commandLine(), problem));
        if (!verdict.isEmpty()) {
            write(verdict, analysis);
        }
        return verdict.isEmpty() || !verdict.problems().isEmpty()
                ? Main.NOT_JUDGED
                : verdict.fails() ? Main.WARNINGS : Main.CLEAN;
    }

    private static Stream<Problem> gaps(Report report) {
        return report.recordings().stream()
                .flatMap(jvm -> jvm.gaps().stream()
                        .map(gap -> new Problem(jvm.name(), "it could not be judged whole: " + gap)));
    }

    private static Stream<Problem> blindSpots(Report report) {
        return report.recordings().stream()
                .flatMap(jvm -> jvm.watched().stream()
                        .filter(RecordedJvm.Watched::failed)
                        .map(each -> new Problem(
                                jvm.name(), "the agent failed to watch " + each.subject() + ": " + each.detail())));
    }

    private List<Path> folders() {
        return sources.isEmpty() ? List.of(WorkingFolder.resolve("")) : sources;
    }

    private void write(Verdict verdict, Analysis analysis) throws BadInput {
        Sources found = new Sources(folders());
        OutputFile.write(
                format,
                output,
                spec.commandLine().getOut(),
                (form, out, isFile) ->
                        form.write(verdict, analysis, found, out, !isFile && Screen.hasColour(), isFile || all));
    }
}
