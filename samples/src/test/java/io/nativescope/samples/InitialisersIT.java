package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static io.nativescope.samples.Library.fromCentral;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A class whose initialiser meets a full stack or heap is unusable for good. So no hook, fault or periodic task may run one
 * on an application thread. A JVMTI agent sets a breakpoint in every initialiser, and looks at the stack there.
 */
class InitialisersIT extends EndToEnd {
    private static final Program WATCH = Program.of("harm/InitWatch");

    static Stream<Arguments> programs() {
        return Jdk.installed().stream()
                .flatMap(jdk -> Stream.of(
                        Arguments.of(jdk, WATCH, "", ""),
                        Arguments.of(jdk, WATCH, "record=false", ""),
                        Arguments.of(jdk, Program.of("harm/Halting"), "", ""),
                        Arguments.of(jdk, Program.of("harm/DeepStack"), "", ""),
                        Arguments.of(
                                jdk, Program.of("harm/Reflected", HarmlessIT.JNA), "probe=" + HarmlessIT.PROBE, ""),
                        Arguments.of(jdk, Program.of("jni/Faulty"), "", "leaks overruns mismatches calls sections"),
                        Arguments.of(
                                jdk,
                                Program.of("hdf5/Ids", HDF5_1_10),
                                "",
                                "misuse bareOpeners endedByOthers harmlessFailures"),
                        Arguments.of(
                                jdk,
                                Program.of("hdf5/AppendLeak", HDF5_1_10),
                                "mode=production,settings=none",
                                "30000"),
                        Arguments.of(
                                jdk, Program.of("libs/Rocks", fromCentral("rocksdbjni-11.8.1-linux64")), "", "leak"),
                        Arguments.of(jdk, Program.of("libs/Sqlite", fromCentral("sqlite-jdbc-3.54.1.0")), "", "leak"),
                        Arguments.of(
                                jdk,
                                Program.of(
                                        "holders/Handlers",
                                        BindingsIT.jars("netty-common netty-buffer netty-transport netty-resolver")),
                                "",
                                ""),
                        Arguments.of(jdk, Program.of("api/Cursors", API), "", ""),
                        Arguments.of(jdk, Program.of("misuse/Hdf5Closed", HDF5_1_10), "", ""),
                        Arguments.of(
                                jdk,
                                Program.of("mpi/Scenes", OPEN_MPI),
                                "mpi-keep-buffers=true",
                                "races handles everyPost everyFormOfCompletion historicLoop"),
                        Arguments.of(
                                jdk,
                                jdk.feature() < 22 ? Program.of("libs/Zip") : Program.of("jdk25/Arenas"),
                                "",
                                "leak")));
    }

    @ParameterizedTest(name = "{0}, {index}")
    @MethodSource("programs")
    void noneRunsUnderTheAgentsCode(Jdk jdk, Program program, String options, String args) throws IOException {
        recorder.on(jdk)
                .flags("-Xmx256m", "-agentpath:" + WATCH.classes().resolve("libInitWatch.so"))
                .enabling("HandleOpen", "HandleClose", "MpiPost", "MpiRequest")
                .options(options)
                .launcher(program.libraries().contains(OPEN_MPI) ? Program.mpirun(2) : List.of());
        Child child = recorder.start(program, args.isEmpty() ? new String[0] : args.split(" "));

        assertThat(child.finish()).as(child.err()).isIn(0, 3);
        assertThat(child.err()).contains("application initialised").doesNotContain("nativescope:");
        assertThat(child.err()
                        .lines()
                        .filter(line -> line.startsWith("agent initialised"))
                        .distinct()
                        .toList())
                .isEmpty();
    }
}
