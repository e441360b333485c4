package io.nativescope.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.files.BadInput;
import io.nativescope.files.Problem;
import io.nativescope.launch.AgentFiles;
import io.nativescope.launch.WorkingFolder;
import io.nativescope.terms.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Option;

/** The options and the work that the commands which put the agent into a JVM share. */
final class Recorder {
    /** The most that an attach can pass, for the path of the agent and its options together. */
    private static final int ATTACH_BYTES = 1000;

    /** Under these batch systems a command's JVMs may run on other nodes, which share {@code out} but not /tmp. */
    private static final List<String> JOB_VARIABLES = List.of("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID");

    @Option(names = "--out", paramLabel = "DIR", description = "Where recordings go. Default: nativescope-out.")
    private Path out = WorkingFolder.resolve("nativescope-out");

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

    @Option(
            names = "--agent-dir",
            paramLabel = "DIR",
            description = "Where the agent's jar is unpacked. Every JVM must be able to read it there. Default: in the"
                    + " temporary folder for run, but in --out for attach and in a batch job.")
    private Path agentDir;

    /** Marks the recordings of this command, since another may share its folder. */
    private final String tag = Long.toString(ThreadLocalRandom.current().nextLong(1L << 30), Character.MAX_RADIX);

    private Set<Path> earlier;
    private Path agentJar;

    /** Takes the recordings of JVMs that cannot write to {@code out}, or cannot spell it. */
    private Path spare;

    /** Makes the folders and unpacks the agent. A JVM that is attached to may not share our temporary folder. */
    void prepare(boolean attaching) throws BadInput {
        for (Path probe : probes) {
            ProbeCommand.read(probe);
        }
        out = out.toAbsolutePath().normalize();
        if (Files.exists(out) && !Files.isDirectory(out)) {
            throw new BadInput(out + ": it is not a folder");
        }
        try {
            Files.createDirectories(out);
            earlier = Set.copyOf(entries(out));
        } catch (IOException e) {
            throw new BadInput(Problem.of(out, e));
        }
        boolean inOut = attaching || JOB_VARIABLES.stream().anyMatch(System.getenv()::containsKey);
        agentDir = agentDir != null ? agentDir.toAbsolutePath() : inOut && canHoldAgent(out) ? out : null;
        if (agentDir != null && !AgentFiles.isPlain(agentDir)) {
            throw new BadInput(
                    agentDir + ": a JVM loads an agent safely only from a path of ASCII characters, without '='");
        }
        try {
            agentJar = agentDir != null ? AgentFiles.unpack(agentDir) : AgentFiles.unpackForUser();
            spare = AgentFiles.permit(Files.createTempDirectory(AgentFiles.usersFolder(), "run-"), 01777);
            spare.toFile().deleteOnExit();
            for (Path probe : probes) {
                agentOptions.add("probe=" + reachable(probe.toAbsolutePath()));
            }
        } catch (IOException e) {
            throw new BadInput(Problem.of(agentDir != null ? agentDir : System.getProperty("java.io.tmpdir"), e));
        }
    }

    /** An attach must have room for the agent's path and, beside it, that of a file with its options. */
    private static boolean canHoldAgent(Path folder) {
        return AgentFiles.isPlain(folder) && folder.toString().length() < ATTACH_BYTES / 3;
    }

    /** The probe file, or a copy of it if some JVM might not be able to spell its path. */
    private Path reachable(Path probe) throws IOException {
        if (AgentFiles.isPlain(probe)) {
            return probe;
        }
        Path copy = Files.createTempFile(
                spare, "", '-' + probe.getFileName().toString().replaceAll("[^\\w.-]", "_"));
        copy.toFile().deleteOnExit();
        return AgentFiles.permit(Files.write(copy, Files.readAllBytes(probe)), 0644);
    }

    Path agentJar() {
        return agentJar;
    }

    String options(Mode mode, String... defaults) {
        // The JVM garbles an option with a character beyond 16 bits, such as an emoji.
        boolean canBePassed = out.toString().chars().noneMatch(c -> Character.isSurrogate((char) c))
                && !out.startsWith(WorkingFolder.BY_LINK);
        return Stream.of(
                        List.of("out=" + (canBePassed ? out : spare), "spare-out=" + spare, "mode=" + mode, "keep=all"),
                        List.of(defaults),
                        agentOptions,
                        List.of("tag=" + tag))
                .flatMap(List::stream)
                .map(option -> option.replace(",", ",,"))
                .collect(Collectors.joining(","));
    }

    /** Options that are too long for an attach go into a file beside the agent, which the JVM can reach too. */
    String fitForAttach(String options) throws BadInput {
        if ((agentJar + "=" + options).getBytes(UTF_8).length <= ATTACH_BYTES) {
            return options;
        }
        try {
            Path file = Files.createTempFile(agentJar.getParent(), "options-", ".txt");
            file.toFile().deleteOnExit();
            return "@" + AgentFiles.permit(Files.writeString(file, options), 0644);
        } catch (IOException e) {
            throw new BadInput(Problem.of(agentJar.getParent(), e));
        }
    }

    /** What has been recorded since {@link #prepare}. The folder may hold the recordings of earlier and other commands too. */
    List<Path> newRecordings() throws BadInput {
        try {
            return Stream.concat(entries(out).stream(), entries(spare).stream())
                    .filter(entry -> entry.toString().endsWith(".jfr") && !earlier.contains(entry))
                    .filter(entry -> !entry.getFileName().toString().contains("-tag-")
                            || entry.toString().endsWith("-tag-" + tag + ".jfr"))
                    .toList();
        } catch (IOException e) {
            throw new BadInput(Problem.of(out, e));
        }
    }

    /** Moves what was recorded in the spare folder to {@code out}. What cannot be moved is read where it is. */
    void gather(Consumer<String> complaints) {
        try {
            for (Path entry : entries(spare)) {
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    PathUtils.copyDirectory(entry, Files.createDirectories(out.resolve(entry.getFileName())));
                    PathUtils.deleteDirectory(entry);
                } else if (entry.toString().endsWith(".jfr")) {
                    Files.move(entry, Files.createDirectories(out).resolve(entry.getFileName()));
                }
            }
        } catch (IOException e) {
            complaints.accept("some recordings stay in " + Problem.of(spare, e));
        }
    }

    /** The command may have deleted the folder. */
    private static List<Path> entries(Path folder) throws IOException {
        try (Stream<Path> entries = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {
            return entries.sorted().toList();
        }
    }
}
