package io.nativescope.cli;

import io.nativescope.files.BadInput;
import io.nativescope.files.Problem;
import io.nativescope.format.Format;
import io.nativescope.read.Recordings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The file that a report goes to. */
final class OutputFile {
    /** Prints a report in one of its formats. */
    interface Printer {
        void print(Format format, PrintWriter out, boolean isFile);
    }

    private OutputFile() {}

    /** The format that was asked for, or else the one that the file's name suggests. Either may be null. */
    static Format format(Format asked, Path output) {
        return asked != null ? asked : output != null ? Format.of(output) : Format.TEXT;
    }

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

    /**
     * Writes to the file, which may be null, and to the screen, which then gets the text unless the file does. The file
     * is touched only once its report is whole.
     */
    static void write(Format format, Path output, PrintWriter screen, Printer printer) throws BadInput {
        if (output == null || format != Format.TEXT) {
            printer.print(output == null ? format : Format.TEXT, screen, false);
        }
        if (output != null) {
            StringWriter whole = new StringWriter();
            printer.print(format, new PrintWriter(whole), true);
            try {
                Files.write(output, whole.toString().getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw new BadInput(Problem.of(output, e));
            }
        }
    }
}
