package io.nativescope.cli;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import io.nativescope.analysis.text.Words;
import io.nativescope.files.BadInput;
import io.nativescope.terms.Mode;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "attach",
        description = {
            "Records a running JVM for a while, then reports.",
            "The agent stays in that JVM, and records nothing until it is asked again."
        },
        footer = "  nativescope attach 4711 --duration 15s")
final class AttachCommand implements Callable<Integer> {
    private static final Duration GRACE = Duration.ofSeconds(20);

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "PID", description = "The JVM's process id.")
    private long pid;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "Such as 15s or 5m. Default: 60s.")
    private Duration duration = Duration.ofMinutes(1);

    @Mixin
    private Recorder recorder;

    @Mixin
    private Reporting reporting;

    @Override
    public Integer call() throws BadInput, InterruptedException {
        ProcessHandle target = ProcessHandle.of(pid).orElseThrow(() -> new BadInput("there is no process " + pid));
        if (duration.toSeconds() < 1) {
            throw new BadInput("the least --duration is 1s");
        }
        requireJvm();
        reporting.prepare();
        recorder.prepare(true);
        // About thirty snapshots are enough to tell growth from a pool.
        long period = Math.max(200, Math.min(1000, duration.toMillis() / 30));
        load(recorder.options(Mode.PRODUCTION, "period=" + period + "ms", "duration=" + duration.toMillis() + "ms"));
        List<Path> recordings = recorder.newRecordings();
        if (recordings.isEmpty()) {
            throw new BadInput("process " + pid + " did not start recording; its standard error says why");
        }
        Main.say(spec.commandLine(), "recording process " + pid + " for " + Words.duration(duration));
        File file = recordings.get(0).toFile();
        long deadline = System.nanoTime() + duration.plus(GRACE).toNanos();
        for (long size = 0;
                target.isAlive() && System.nanoTime() < deadline && (size == 0 || size != file.length()); ) {
            size = file.length();
            Thread.sleep(300);
        }
        recorder.gather(complaint -> Main.say(spec.commandLine(), complaint));
        return reporting.report(recorder.newRecordings().stream()
                .filter(each -> each.endsWith(file.getName()))
                .toList());
    }

    /** Attaching sends SIGQUIT, which ends a process that does not handle it. */
    private void requireJvm() throws BadInput {
        Path process = Path.of("/proc", Long.toString(pid));
        if (!Files.isDirectory(process)) {
            return;
        }
        try {
            if (!Files.readString(process.resolve("maps"), StandardCharsets.ISO_8859_1)
                    .contains("/libjvm.so")) {
                throw new BadInput("process " + pid + " is not a JVM");
            }
            String status = Files.readString(process.resolve("status"), StandardCharsets.ISO_8859_1);
            Matcher caught =
                    Pattern.compile("SigCgt:\\s*\\p{XDigit}*(\\p{XDigit})\n").matcher(status);
            // In a container the JVM names its socket by the process id that it sees there.
            Matcher inner = Pattern.compile("NSpid:.*\\s(\\d+)\n").matcher(status);
            boolean listening =
                    Files.exists(process.resolve("root/tmp/.java_pid" + (inner.find() ? inner.group(1) : pid)));
            if (!listening && caught.find() && (Integer.parseInt(caught.group(1), 16) & 0b100) == 0) {
                throw new BadInput("process " + pid + " is not ready to be attached to");
            }
        } catch (IOException e) {
            throw new BadInput("cannot look at process " + pid + "; attach as the user who runs it");
        }
    }

    private void load(String allOptions) throws BadInput {
        String options = recorder.fitForAttach(allOptions);
        try {
            VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
            try {
                jvm.loadAgent(recorder.agentJar().toString(), options);
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException | IOException e) {
            throw new BadInput("cannot attach to process " + pid + ": " + e.getMessage());
        }
    }
}
