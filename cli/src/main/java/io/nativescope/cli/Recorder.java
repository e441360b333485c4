package io.nativescope.cli;

import io.nativescope.read.BadInput;
import io.nativescope.read.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options and the work that the commands which put the agent into a JVM share. */
final class Recorder {
    private static final String AGENT = "nativescope-agent.jar";

    enum Mode {
        CHECK,
        PRODUCTION;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(names = "--out", paramLabel = "DIR", description = "Where recordings go. Default: nativescope-out.")
    private Path out = Path.of("nativescope-out");

    @Option(
            names = "--agent",
            paramLabel = "NAME=VALUE",
            description = "An option for the agent, such as period=5s. May be repeated.")
    private List<String> agentOptions = new ArrayList<>();

    @Option(
            names = "--probe",
            paramLabel = "FILE",
            description = "A probe file for a library that is not built in. May be repeated.")
    private List<Path> probes = new ArrayList<>();

    private Set<Path> earlier;
    private Path agentJar;

    /** Makes the folder and unpacks the agent there, where every node of a shared file system can read it. */
    void prepare() throws BadInput {
        for (Path probe : probes) {
            ProbeCommand.read(probe);
            agentOptions.add("probe=" + probe.toAbsolutePath());
        }
        out = out.toAbsolutePath().normalize();
        try (InputStream agent = Recorder.class.getResourceAsStream(AGENT)) {
            if (Files.exists(out) && !Files.isDirectory(out)) {
                throw new BadInput(out + ": it is not a folder");
            }
            Files.createDirectories(out);
            earlier = Set.copyOf(entries());
            // -javaagent takes the first '=' for the end of the path.
            Path folder = out.toString().contains("=") ? Files.createTempDirectory("nativescope") : out;
            agentJar = folder.resolve(AGENT);
            // A JVM from an earlier run may still have the old jar open, so it is replaced and not overwritten.
            Path part = folder.resolve(AGENT + '.' + ProcessHandle.current().pid());
            Files.copy(agent, part, StandardCopyOption.REPLACE_EXISTING);
            Files.move(part, agentJar, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new BadInput(Problem.of(out, e));
        }
    }

    Path agentJar() {
        return agentJar;
    }

    String options(Mode mode, String... defaults) {
        return Stream.of(List.of("out=" + out, "mode=" + mode), List.of(defaults), agentOptions)
                .flatMap(List::stream)
                .map(option -> option.replace(",", ",,"))
                .collect(Collectors.joining(","));
    }

    /** What has been recorded since {@link #prepare}. The folder may hold earlier runs too. */
    List<Path> newRecordings() throws BadInput {
        try {
            return entries().stream()
                    .filter(entry -> entry.toString().endsWith(".jfr") && !earlier.contains(entry))
                    .toList();
        } catch (IOException e) {
            throw new BadInput(Problem.of(out, e));
        }
    }

    private List<Path> entries() throws IOException {
        try (Stream<Path> entries = Files.list(out)) {
            return entries.sorted().toList();
        }
    }
}
