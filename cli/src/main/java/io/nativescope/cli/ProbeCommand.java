package io.nativescope.cli;

import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.text.Words;
import io.nativescope.files.BadInput;
import io.nativescope.files.Problem;
import io.nativescope.format.Terminal;
import io.nativescope.probe.Probe;
import io.nativescope.probe.ProbeCheck;
import io.nativescope.probe.ProbeException;
import io.nativescope.probe.Probes;
import io.nativescope.read.EventReader;
import io.nativescope.read.Progress;
import io.nativescope.read.Recordings;
import io.nativescope.suggest.ProbeDraft;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "probe",
        description = {
            "Checks a probe file against a library, and lists the methods that each line matches. Or drafts one.",
            "Exits with 1 if a line will not work as it is written."
        },
        customSynopsis = {
            "nativescope probe [--recording=PATH]... FILE [JAR...]",
            "   or: nativescope probe --suggest JAR..."
        },
        footer = {
            "  nativescope probe --suggest mylib-1.2.jar > mylib.probe",
            "  nativescope probe mylib.probe mylib-1.2.jar --recording nativescope-out"
        })
final class ProbeCommand implements Callable<Integer> {
    private static final int MAX_CLASS_BYTES = 16 << 20;

    @Spec
    private CommandSpec spec;

    @Option(names = "--suggest", description = "Prints a first draft of a probe for the jars.")
    private boolean suggest;

    @Option(
            names = "--recording",
            paramLabel = "PATH",
            description = "A recording of a correct program that was made with the probe. May be repeated.")
    private List<Path> recordings = new ArrayList<>();

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE JAR",
            description = "The probe file, and jars or folders of classes. The JDK's own classes need none.")
    private List<Path> paths;

    static Probe read(Path file) throws BadInput {
        try {
            return Probes.read(file.toFile());
        } catch (ProbeException e) {
            throw new BadInput(e.getMessage());
        }
    }

    @Override
    public Integer call() throws BadInput, IOException {
        return suggest ? suggest() : check(paths.get(0), paths.subList(1, paths.size()));
    }

    private int suggest() throws BadInput {
        ProbeDraft draft = new ProbeDraft();
        readClasses(paths, draft::add);
        if (!draft.hasNatives()) {
            throw new BadInput(
                    paths.get(0)
                            + ": it has no native methods; for a binding through JNA or java.lang.foreign, name its constructors and close methods by hand");
        }
        String name = String.valueOf(paths.get(0).toAbsolutePath().normalize().getFileName());
        draft.lines(name.replaceFirst("(?i)(-\\d.*)?\\.jar$", "")).forEach(this::println);
        return Main.CLEAN;
    }

    private int check(Path file, List<Path> libraries) throws BadInput, IOException {
        Probe probe = read(file);
        ProbeCheck check = new ProbeCheck(probe);
        readClasses(libraries, check::add);
        check.addFromJdk();
        List<ProbeCheck.Result> results = check.results();
        List<String> neverClosed = recordings.isEmpty() ? List.of() : neverClosed(probe);
        results.forEach(result -> print(file, result));
        neverClosed.forEach(this::println);
        long wrong =
                results.stream().filter(result -> !result.problems().isEmpty()).count();
        println(
                wrong == 0
                        ? "Every line matches"
                                + (results.stream()
                                                .anyMatch(result ->
                                                        result.matches().isEmpty())
                                        ? ", but for those of other releases."
                                        : ".")
                        : Words.count(wrong, "line") + " of " + results.size() + " will not work as written.");
        return wrong == 0 && neverClosed.isEmpty() ? Main.CLEAN : Main.WARNINGS;
    }

    /** A close line can match a method, and still take another value than the open did. */
    private List<String> neverClosed(Probe probe) throws BadInput {
        try (Recordings found = Recordings.find(recordings)) {
            List<RecordedJvm.Total> totals =
                    EventReader.analyse(found, Thresholds.DEFAULT, Progress.SILENT).recordings().stream()
                            .flatMap(jvm -> jvm.totals().stream())
                            .toList();
            if (!found.problems().isEmpty()) {
                throw new BadInput(found.problems().get(0));
            }
            return probe.kinds().stream()
                    .map(kind -> totals.stream()
                            .filter(total -> total.kind().equals(kind.name()))
                            .toList())
                    .filter(ofKind -> !ofKind.isEmpty() && ofKind.stream().allMatch(total -> total.closed() == 0))
                    .map(
                            ofKind -> "PROBLEM: " + ofKind.get(0).kind() + " was opened "
                                    + Words.count(
                                            ofKind.stream()
                                                    .mapToLong(RecordedJvm.Total::opened)
                                                    .sum(),
                                            "time")
                                    + " and never once closed. Unless the program closes none, the close line names the wrong method or handle=.")
                    .toList();
        }
    }

    private static void readClasses(List<Path> libraries, Consumer<byte[]> reader) throws BadInput {
        for (Path library : libraries) {
            try (FileSystem jar = Files.isDirectory(library) ? null : FileSystems.newFileSystem(library)) {
                readClassesUnder(jar == null ? library : jar.getPath("/"), reader);
            } catch (IOException e) {
                throw new BadInput(Problem.of(library, e));
            } catch (ProviderNotFoundException e) {
                throw new BadInput(
                        library + (Files.exists(library) ? ": it is not a jar" : ": no such file or folder"));
            }
        }
    }

    private static void readClassesUnder(Path root, Consumer<byte[]> reader) throws IOException {
        try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".class") && Files.isRegularFile(each))
                    .toList()) {
                try (InputStream in = Files.newInputStream(file)) {
                    reader.accept(in.readNBytes(MAX_CLASS_BYTES));
                } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                    throw new IOException(root.relativize(file) + " is damaged, or is for a later Java", e);
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void print(Path file, ProbeCheck.Result result) {
        Probe.Statement statement = result.statement();
        println((file + ":" + statement.line() + ": " + statement.verb().name().toLowerCase(Locale.ROOT) + ' '
                        + String.join(",", statement.kinds()))
                .strip());
        result.matches().forEach(method -> println("  " + method));
        result.problems().forEach(problem -> println("  PROBLEM: " + problem));
    }

    private void println(String line) {
        spec.commandLine().getOut().println(Terminal.safe(line));
    }
}
