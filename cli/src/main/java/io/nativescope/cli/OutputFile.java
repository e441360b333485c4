package io.nativescope.cli;

import io.nativescope.files.BadInput;
import io.nativescope.files.Problem;
import io.nativescope.read.Recordings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The file that a report goes to. */
final class OutputFile {
    private OutputFile() {}

    /** Makes its folder, and sees to it that writing it will lose neither a recording nor one of the {@code inputs}. */
    static void prepare(Path output, List<Path> inputs) throws BadInput {
        try {
            if (Files.isDirectory(output)) {
                throw new IOException("it is a folder");
            }
            if (Recordings.isNamedAsOne(output)) {
                throw new IOException("a report must not take the place of a recording");
            }
            for (Path input : inputs) {
                if (Files.exists(output) && Files.isSameFile(input, output)) {
                    throw new IOException("it is also an input");
                }
            }
            Path folder = output.toAbsolutePath().getParent();
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
        } catch (IOException e) {
            throw new BadInput(Problem.of(output, e));
        }
    }

    /** The file is touched only once the report is whole. */
    static void write(Path output, Consumer<PrintWriter> report) throws BadInput {
        StringWriter whole = new StringWriter();
        report.accept(new PrintWriter(whole));
        try {
            Files.write(output, whole.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new BadInput(Problem.of(output, e));
        }
    }
}
