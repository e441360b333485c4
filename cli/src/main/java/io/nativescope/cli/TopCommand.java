package io.nativescope.cli;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.Router;
import io.nativescope.files.BadInput;
import io.nativescope.files.Problem;
import io.nativescope.format.Flames;
import io.nativescope.format.Terminal;
import io.nativescope.format.TopReport;
import io.nativescope.profile.Profiles;
import io.nativescope.read.EventReader;
import io.nativescope.read.Recordings;
import io.nativescope.top.Allocations;
import io.nativescope.top.HotMethods;
import io.nativescope.top.LiveHandles;
import io.nativescope.top.LiveMemory;
import io.nativescope.top.Locks;
import io.nativescope.top.Measure;
import io.nativescope.top.Subject;
import io.nativescope.top.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "top",
        description =
                "Ranks sites and methods. All but native also work on a recording that was made without the agent.",
        footer = {
            "  nativescope top native nativescope-out",
            "  nativescope top native --from -10m nativescope-out",
            "  nativescope top native --format html nativescope-out > flames.html",
            "  nativescope top alloc --by type --limit 5 app.jfr",
            "  nativescope top cpu --stacks app.jfr"
        })
final class TopCommand implements Callable<Integer> {
    enum What {
        NATIVE,
        ALLOC,
        CPU,
        LOCKS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    enum Output {
        TEXT,
        JSON,
        COLLAPSED,
        PPROF,
        HTML;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "WHAT", description = "${COMPLETION-CANDIDATES}.")
    private What what;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "PATH",
            description = "A .jfr file, or a folder to search for them.")
    private List<Path> paths;

    @Option(names = "--by", paramLabel = "KEY", description = "For alloc: ${COMPLETION-CANDIDATES}. Default: site.")
    private Allocations.By by;

    @Option(
            names = "--limit",
            paramLabel = "N",
            converter = ThresholdOptions.Positive.class,
            description = "Rows in each table. Default: 10.")
    private long limit = 10;

    @Option(names = "--stacks", description = "Adds one stack to each row.")
    private boolean stacks;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text or json. For native also collapsed, pprof, or html for a flame graph. Default: text.")
    private Output format = Output.TEXT;

    @Mixin
    private OwnOption own;

    @Mixin
    private WindowOptions window;

    @Override
    public Integer call() throws BadInput, IOException {
        Subject subject = subject();
        Analysis analysis;
        Router router = new Router();
        subject.listen(router);
        List<Problem> problems;
        boolean nothingRead;
        try (Recordings recordings = Recordings.find(paths)) {
            analysis = own.analysis(window.in(recordings));
            Map<String, List<Source>> read =
                    EventReader.feed(recordings, analysis, router, Screen.progress(spec.commandLine()));
            WindowOptions.requireJvmIn(analysis);
            problems = recordings.problems();
            if (what == What.NATIVE) {
                problems.addAll(EventReader.unjudged(read, Source::hasAgent));
            }
            nothingRead = recordings.isEmpty()
                    || what == What.NATIVE
                            && read.values().stream().flatMap(List::stream).noneMatch(Source::hasAgent);
        }
        problems.forEach(problem -> Main.say(spec.commandLine(), problem));
        if (!nothingRead) {
            print(subject, analysis, problems);
        }
        return nothingRead || !problems.isEmpty() ? Main.NOT_JUDGED : Main.CLEAN;
    }

    private Subject subject() throws BadInput {
        if (format != Output.TEXT && format != Output.JSON && what != What.NATIVE) {
            throw new BadInput("top " + what + " prints text or json");
        }
        if (format == Output.PPROF && Screen.isTerminal()) {
            throw new BadInput("pprof is not text; send it to a file, as with > native.pb.gz");
        }
        if (by != null && what != What.ALLOC) {
            throw new BadInput("--by is only for alloc");
        }
        return switch (what) {
            case NATIVE -> new LiveHandles();
            case ALLOC -> new Allocations(Objects.requireNonNullElse(by, Allocations.By.SITE));
            case CPU -> new HotMethods();
            case LOCKS -> new Locks();
        };
    }

    private void print(Subject subject, Analysis analysis, List<Problem> problems) throws IOException {
        TopReport report = new TopReport(analysis, (int) Math.min(limit, Integer.MAX_VALUE), stacks);
        PrintWriter out = spec.commandLine().getOut();
        List<Table> bytes = what == What.NATIVE ? List.of(LiveMemory.table(analysis)) : List.of();
        List<Table> tables =
                Stream.concat(bytes.stream(), subject.tables(analysis).stream()).toList();
        switch (format) {
            case TEXT -> report.writeText(tables, new Terminal(out, Screen.hasColour()));
            case JSON -> report.writeJson(tables, problems, out);
            case COLLAPSED -> Profiles.writeCollapsed(Measure.BYTES.holdings(analysis), out);
            case HTML -> Flames.writePage(analysis, out);
            case PPROF -> Profiles.writePprof(Measure.BYTES.holdings(analysis), System.out);
        }
    }
}
