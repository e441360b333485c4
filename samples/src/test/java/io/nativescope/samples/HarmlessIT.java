package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Correct and awkward programs must print and end the same bare, in production mode and in check mode, on each JDK and with
 * the optimising compiler on. A change that could harm a program adds one here.
 */
class HarmlessIT extends EndToEnd {
    static final Path PROBE =
            Path.of("samples/src/test/programs/harm/harm.probe").toAbsolutePath();
    static final Library JNA = fromCentral("jna-5.14.0");

    static final Library MOCKITO =
            fromCentral("mockito-core-5.20.0", "byte-buddy-1.17.7", "byte-buddy-agent-1.17.7", "objenesis-3.3");
    static final Library[] MOCKED = {MOCKITO, fromCentral("rocksdbjni-11.8.1-linux64", "zstd-jni-1.6.0-1")};
    static final String MOCKITOS_AGENT = "-javaagent:" + MOCKITO.installedJars().get(0);

    private static final Map<String, Integer> STATUSES = Map.of("harm/Halting", 3, "harm/Aborts", 134);

    /** A program, and how to run it. */
    private record Case(
            String name,
            List<Library> libraries,
            List<String> launcher,
            List<String> flags,
            String options,
            List<String> args) {
        static Case of(String name, Library... libraries) {
            return new Case(name, List.of(libraries), List.of(), List.of(), "", List.of());
        }

        Case under(String... words) {
            return new Case(name, libraries, List.of(words), flags, options, args);
        }

        Case flags(String... more) {
            return new Case(name, libraries, launcher, List.of(more), options, args);
        }

        Case options(String more) {
            return new Case(name, libraries, launcher, flags, ',' + more, args);
        }

        Case args(String... more) {
            return new Case(name, libraries, launcher, flags, options, List.of(more));
        }

        @Override
        public String toString() {
            return name + ' ' + String.join(" ", args);
        }
    }

    private static final List<Case> CASES = List.of(
            Case.of("harm/NoDescriptors")
                    .under("sh", "-c", "ulimit -n 128; exec \"$@\"", "sh")
                    .options("max-age=1s"),
            Case.of("harm/Cleanup").options("max-age=1s"),
            Case.of("harm/Cleanup").options("max-age=1s").args("blocked"),
            Case.of("harm/Sandboxed").options("max-age=1s"),
            Case.of("harm/DeepStack"),
            Case.of("harm/TightHeap").flags("-Xmx64m", "-XX:+UseSerialGC").options("probe=" + PROBE),
            Case.of("harm/TightHeap")
                    .flags("-Xmx64m", "-XX:+UseG1GC")
                    .options("max-memory=32m,probe=" + PROBE)
                    .args("large ledger"),
            Case.of("harm/Reflected", JNA).options("probe=" + PROBE),
            Case.of("harm/Stale").flags("-Xmx32m", "-XX:+UseSerialGC"),
            Case.of("harm/Peek"),
            Case.of("harm/ShutdownHooks"),
            Case.of("harm/ShutdownHooks").args("own recording"),
            Case.of("harm/Halting"),
            Case.of("harm/Interrupted", fromCentral("zstd-jni-1.6.0-1")),
            Case.of("harm/Environment").under("env", "LC_ALL=C.UTF-8").options("max-age=6s"),
            Case.of("harm/OddPlaces"),
            Case.of("harm/Addresses").options("max-age=1s"),
            Case.of("harm/Rdma", OPEN_MPI).args("open-mpi"),
            Case.of("harm/Rdma")
                    .under("env", "UCX_HANDLE_ERRORS=none", "UCX_ERROR_SIGNALS=")
                    .args("ucx"),
            Case.of("harm/Aborts").args("chained"),
            Case.of("harm/Aborts").args("tight"),
            // With class sharing, the JVM would warn of Mockito's classes on the boot path.
            Case.of("harm/Mocked", MOCKED).flags("-Xshare:off", MOCKITOS_AGENT),
            Case.of("jdk25/Carried")
                    .flags("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1")
                    .options("probe=" + PROBE),
            Case.of("jni/Correct"),
            Case.of("hdf5/AppendFixed", HDF5_1_14).args("3000"),
            Case.of("libs/Sqlite", fromCentral("sqlite-jdbc-3.54.1.0")),
            Case.of("mpi/ForgottenWait", OPEN_MPI)
                    .under(Program.mpirun(2).toArray(String[]::new))
                    .args("fixed"));

    static Stream<Arguments> cases() {
        return Jdk.installed().stream()
                .flatMap(jdk -> CASES.stream()
                        .filter(each -> jdk.feature() >= 25 || !each.name().startsWith("jdk25/"))
                        .map(each -> Arguments.of(each, jdk)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void printsAndEndsAsItDoesAlone(Case each, Jdk jdk) throws IOException {
        Child bare = start(each, jdk, "bare");
        List<Child> watched = List.of(start(each, jdk, "production"), start(each, jdk, "check"));
        int status = bare.finish();
        assertThat(status).as(bare.err()).isEqualTo(STATUSES.getOrDefault(each.name(), 0));

        for (Child child : watched) {
            assertThat(child.finish()).as(child.out() + child.err()).isEqualTo(status);
            assertThat(child.out()).isEqualTo(bare.out());
            assertThat(child.err()).doesNotContain("internal error", "not watching", "not recording");
            assertThat(child.err().lines().filter(line -> !line.startsWith("nativescope: ")))
                    .containsExactlyElementsOf(bare.err().lines().toList());
        }
    }

    private Child start(Case each, Jdk jdk, String mode) throws IOException {
        List<String> flags = new ArrayList<>(each.flags());
        flags.add("-XX:-CreateCoredumpOnCrash");
        // JVMs that start at once can lock each other's file of counters, and then print a warning.
        flags.add("-XX:-UsePerfData");
        if (jdk.feature() > 17 && jdk.feature() < 24) {
            flags.add("-Djava.security.manager=allow");
        }
        if (!mode.equals("bare")) {
            flags.add("-javaagent:" + Child.AGENT + "=out=build/out,period=500ms,mode=" + mode + each.options());
        }
        List<String> command = new ArrayList<>(each.launcher());
        command.addAll(Program.of(each.name(), each.libraries().toArray(Library[]::new))
                .command(jdk, flags, each.args().toArray(String[]::new)));
        return recorder.startIn(Files.createDirectory(folder.resolve(mode)), command);
    }
}
