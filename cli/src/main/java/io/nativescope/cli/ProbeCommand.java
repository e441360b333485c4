package io.nativescope.cli;

import io.nativescope.analysis.text.Words;
import io.nativescope.format.Terminal;
import io.nativescope.probe.Probe;
import io.nativescope.probe.ProbeCheck;
import io.nativescope.probe.ProbeException;
import io.nativescope.probe.Probes;
import io.nativescope.read.BadInput;
import io.nativescope.read.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "probe",
        description = {
            "Checks a probe file against a library, and lists the methods that each line matches.",
            "Exits with 1 if a line will not work as it is written."
        },
        footer = "  nativescope probe mylib.probe mylib-1.2.jar")
final class ProbeCommand implements Callable<Integer> {
    private static final int MAX_CLASS_BYTES = 16 << 20;

    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "FILE", description = "The probe file.")
    private Path file;

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "JAR", description = "A jar, or a folder of classes.")
    private List<Path> libraries;

    static Probe read(Path file) throws BadInput {
        try {
            return Probes.read(file.toFile());
        } catch (ProbeException e) {
            throw new BadInput(e.getMessage());
        }
    }

    @Override
    public Integer call() throws BadInput {
        ProbeCheck check = new ProbeCheck(read(file));
        for (Path library : libraries) {
            try (FileSystem jar = Files.isDirectory(library) ? null : FileSystems.newFileSystem(library)) {
                add(jar == null ? library : jar.getPath("/"), check);
            } catch (IOException e) {
                throw new BadInput(Problem.of(library, e));
            } catch (ProviderNotFoundException e) {
                throw new BadInput(
                        library + (Files.exists(library) ? ": it is not a jar" : ": no such file or folder"));
            }
        }
        List<ProbeCheck.Result> results = check.results();
        results.forEach(this::print);
        long wrong =
                results.stream().filter(result -> !result.problems().isEmpty()).count();
        println(
                wrong == 0
                        ? "Every line matches."
                        : Words.count(wrong, "line") + " of " + results.size() + " will not work as written.");
        return wrong == 0 ? Main.CLEAN : Main.WARNINGS;
    }

    private static void add(Path root, ProbeCheck check) throws IOException {
        try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".class") && Files.isRegularFile(each))
                    .toList()) {
                try (InputStream in = Files.newInputStream(file)) {
                    check.add(in.readNBytes(MAX_CLASS_BYTES));
                } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                    throw new IOException(root.relativize(file) + " is damaged, or is for a later Java", e);
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void print(ProbeCheck.Result result) {
        Probe.Statement statement = result.statement();
        println(file + ":" + statement.line() + ": " + statement.verb().name().toLowerCase(Locale.ROOT) + ' '
                + String.join(",", statement.kinds()));
        result.matches().forEach(method -> println("  " + method));
        result.problems().forEach(problem -> println("  PROBLEM: " + problem));
    }

    private void println(String line) {
        spec.commandLine().getOut().println(Terminal.safe(line));
    }
}
