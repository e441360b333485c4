package io.nativescope.cli;

import io.nativescope.analysis.text.Words;
import io.nativescope.files.BadInput;
import io.nativescope.files.Problem;
import io.nativescope.format.Terminal;
import io.nativescope.read.Recordings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "merge",
        description = "Writes recordings, a killed JVM's unfinished one too, as one file that Mission Control opens.",
        footer = "  nativescope merge --output app.jfr nativescope-out")
final class MergeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "A file that does not exist yet.")
    private Path output;

    @Parameters(paramLabel = "PATH", arity = "1..*", description = "A .jfr file, or a folder to search for them.")
    private List<Path> paths;

    @Override
    public Integer call() throws BadInput {
        if (Files.exists(output)) {
            throw new BadInput(output + ": it exists already");
        }
        try (Recordings recordings = Recordings.find(paths)) {
            return write(recordings);
        }
    }

    private int write(Recordings recordings) throws BadInput {
        recordings.problems().forEach(problem -> Main.say(spec.commandLine(), problem));
        if (recordings.isEmpty()) {
            return Main.NOT_JUDGED;
        }
        try (FileChannel out = FileChannel.open(
                output, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            int chunks = recordings.writeTo(out);
            spec.commandLine()
                    .getOut()
                    .println(Terminal.safe("Wrote " + Words.count(chunks, "chunk") + " to " + output + '.'));
        } catch (IOException e) {
            throw new BadInput(Problem.of(output, e));
        }
        return recordings.problems().isEmpty() ? Main.CLEAN : Main.NOT_JUDGED;
    }
}
