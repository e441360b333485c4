package io.nativescope.cli;

import io.nativescope.analysis.Report;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.files.BadInput;
import io.nativescope.files.Problem;
import io.nativescope.launch.AgentBans;
import io.nativescope.launch.Windows;
import io.nativescope.terms.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = {
            "Records every JVM that a command starts, then reports.",
            "If the command fails, its exit status is passed on."
        },
        showEndOfOptionsDelimiterInUsageHelp = true,
        footer = {
            "  nativescope run -- java -jar app.jar",
            "  nativescope run --out recordings --mode production -- mpirun -np 4 java Solver"
        })
final class RunCommand implements Callable<Integer> {
    private static final String TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";

    /** By the exit status of a process that died of one. */
    private static final Map<Integer, String> CRASHES =
            Map.of(132, "SIGILL", 134, "SIGABRT", 135, "SIGBUS", 136, "SIGFPE", 139, "SIGSEGV");

    @Spec
    private CommandSpec spec;

    @Mixin
    private Recorder recorder;

    @Option(names = "--mode", paramLabel = "MODE", description = "${COMPLETION-CANDIDATES}. Default: check.")
    private Mode mode = Mode.CHECK;

    @Mixin
    private Reporting reporting;

    @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "The command and its arguments.")
    private List<String> command;

    @Override
    public Integer call() throws BadInput, InterruptedException {
        reporting.prepare();
        recorder.prepare(false);
        ProcessBuilder builder = new ProcessBuilder(Windows.withScriptFound(command)).inheritIO();
        String flag = quoted("-javaagent:" + recorder.agentJar() + '=' + recorder.options(mode, "period=1s"));
        builder.environment().merge(TOOL_OPTIONS, flag, (theirs, ours) -> ours + ' ' + theirs);
        if (mode == Mode.CHECK) {
            // Starting JFR makes glibc raise this, and a write to a freed buffer then corrupts malloc's own lists,
            // which can hang the JVM's crash handler. At glibc's first value the write faults at once,
            // as it does without the agent.
            builder.environment().putIfAbsent("MALLOC_MMAP_THRESHOLD_", "131072");
        }
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new BadInput(e.getMessage());
        }
        int status = Signals.passOnUntilEnd(process);
        recorder.gather(complaint -> Main.say(spec.commandLine(), complaint));
        List<Path> recordings = recorder.newRecordings();
        if (status != 0) {
            List<String> bans = AgentBans.explain(command, builder.environment());
            (bans.isEmpty() && recordings.isEmpty() ? List.of(AgentBans.hint()) : bans)
                    .forEach(ban -> Main.say(spec.commandLine(), ban));
        }
        int verdict = Main.NOT_JUDGED;
        if (recordings.isEmpty()) {
            Main.say(spec.commandLine(), "nothing was recorded: " + command.get(0) + " started no JVM with the agent");
        } else {
            try {
                verdict = reporting.report(
                        recordings,
                        new WindowOptions(),
                        crashes -> Optional.ofNullable(CRASHES.get(status))
                                .filter(signal -> recordings.stream().anyMatch(file -> isOf(process, file)))
                                .ifPresent(signal -> crashes.addSignal(process.pid(), signal)),
                        this::ranNoTest);
            } catch (BadInput e) {
                Main.say(spec.commandLine(), e.getMessage());
            }
        }
        return status != 0 ? status : verdict;
    }

    /** Whether the command itself is the JVM that made a recording. */
    private static boolean isOf(Process process, Path recording) {
        return recording.getFileName().toString().matches(".*-" + process.pid() + "-\\w+-tag-\\w+\\.jfr");
    }

    /** A build tool that has cached its tests as good, or skips them, starts nothing of the user's. */
    private Optional<Problem> ranNoTest(Report report) {
        boolean onlyTools = !report.recordings().isEmpty()
                && report.recordings().stream().allMatch(jvm -> BuildTools.isOne(jvm.program()) && jvm.tests() == 0);
        return onlyTools
                        && command.stream()
                                .noneMatch(word -> word.matches("(.*:)?exec(-maven-plugin(:.*)?)?:java(@.*)?"))
                ? Optional.of(new Problem(
                        command.get(0),
                        "it ran no test, so there was nothing to judge"
                                + (command.get(0).contains("gradle")
                                        ? ". If Gradle found them up to date, use: test --rerun"
                                        : "")))
                : Optional.empty();
    }

    /** The JVM splits the variable at spaces. It honours both sorts of quote, and has no escape character. */
    private static String quoted(String flag) {
        return flag.matches("[^\\s'\"]*") ? flag : '"' + flag.replace("\"", "\"'\"'\"") + '"';
    }
}
