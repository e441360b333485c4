package io.nativescope.cli;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.event.Window;
import io.nativescope.diff.Comparison;
import io.nativescope.diff.Side;
import io.nativescope.files.BadInput;
import io.nativescope.files.Problem;
import io.nativescope.format.DiffReport;
import io.nativescope.format.Format;
import io.nativescope.format.Terminal;
import io.nativescope.launch.WorkingFolder;
import io.nativescope.read.EventReader;
import io.nativescope.read.Recordings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "diff",
        description = {
            "Shows what one run, release or time holds that the other did not.",
            "A side is a recording or a folder: PATH for its end, PATH@TIME for a moment, and PATH@FROM..TO for the JVMs that ran in a window, at its end."
                    + " With one PATH, --from and --to are the two sides. With two, they are the window of each."
        },
        footer = {
            "  nativescope diff release-2.0/ release-2.1/",
            "  nativescope diff --from 14:00 recordings/",
            "  nativescope diff --output flames.html old.jfr@+10m new.jfr@+10m"
        })
final class DiffCommand implements Callable<Integer> {
    /** The time that stands for a recording's end. */
    private static final String END = "-0s";

    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "BEFORE", description = "The earlier side.")
    private String before;

    @Parameters(index = "1", arity = "0..1", paramLabel = "AFTER", description = "The later side.")
    private String after;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "text, json, or html for a differential flame graph. Default: text, or what the name of --output suggests.")
    private Format format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where it goes. Standard output then gets the text, unless the file does.")
    private Path output;

    @Option(
            names = "--limit",
            paramLabel = "N",
            converter = ThresholdOptions.Positive.class,
            description = "Sites for each sort of change. Default: 10.")
    private long limit = 10;

    @Option(names = "--stacks", description = "Adds one stack to each site.")
    private boolean stacks;

    @Mixin
    private WindowOptions window;

    @Mixin
    private OwnOption own;

    private final Set<Problem> problems = new LinkedHashSet<>();

    @Override
    public Integer call() throws BadInput {
        format = OutputFile.format(format, output);
        if (!List.of(Format.TEXT, Format.JSON, Format.HTML).contains(format)) {
            throw new BadInput("diff prints text, json or html");
        }
        if (after == null && window.from() == null) {
            throw new BadInput("diff needs two paths, or one with --from");
        }
        if (output != null) {
            OutputFile.prepare(output, List.of());
        }
        Comparison comparison;
        try {
            comparison = after != null
                    ? new Comparison(side(before), side(after))
                    : new Comparison(
                            at(before, window.from()), at(before, Objects.requireNonNullElse(window.to(), END)));
        } finally {
            problems.forEach(problem -> Main.say(spec.commandLine(), problem));
        }
        DiffReport report = new DiffReport(comparison, List.copyOf(problems), limit);
        OutputFile.write(format, output, spec.commandLine().getOut(), (form, out, isFile) -> {
            switch (form) {
                case JSON -> report.writeJson(out);
                case HTML -> report.writePage(out);
                default -> report.writeText(new Terminal(out, !isFile && Screen.hasColour()), stacks);
            }
        });
        return problems.isEmpty() ? Main.CLEAN : Main.NOT_JUDGED;
    }

    /** A file's own name may have an @ in it. */
    private Side side(String typed) throws BadInput {
        int at = typed.lastIndexOf('@');
        if (at <= 0 || Files.exists(WorkingFolder.resolve(typed))) {
            return read(typed, typed, window);
        }
        String[] times = typed.substring(at + 1).split("\\.\\.", 2);
        return times.length == 1
                ? at(typed.substring(0, at), times[0])
                : read(
                        typed,
                        typed.substring(0, at),
                        new WindowOptions(times[0].isBlank() ? null : times[0], times[1].isBlank() ? null : times[1]));
    }

    private Side at(String path, String time) throws BadInput {
        return read(time.equals(END) ? path : path + '@' + time, path, new WindowOptions(time, time));
    }

    private Side read(String name, String path, WindowOptions times) throws BadInput {
        try (Recordings recordings = Recordings.find(List.of(WorkingFolder.resolve(path)))) {
            Window asked = times.in(recordings);
            // The window's start only chooses the JVMs. What they held by then counts too.
            Analysis analysis = own.analysis(new Window(Window.ALL.from(), asked.to()));
            Map<String, List<Source>> read =
                    EventReader.feed(recordings, analysis, new Router(), Screen.progress(spec.commandLine()));
            problems.addAll(recordings.problems());
            problems.addAll(EventReader.unjudged(read, Source::hasAgent));
            Side side = Side.of(name, analysis, asked.from());
            if (side.jvms().isEmpty()) {
                throw new BadInput(name + ": there is no snapshot to compare");
            }
            return side;
        }
    }
}
