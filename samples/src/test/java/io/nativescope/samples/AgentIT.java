package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class AgentIT extends EndToEnd {
    private static final Program LEAK = Program.of("hdf5/AppendLeak", HDF5_1_10);

    @Test
    void aMistypedOptionIsNamedAndTheProgramRuns() {
        Outcome outcome = recorder.options("perod=5s,max-age=soon").run(LEAK, "3");

        assertThat(outcome.child().err())
                .contains("unknown option 'perod'", "out, mode, period", "'max-age=soon' is ignored");
        assertThat(outcome.warnings()).containsExactly("handle-leak hdf5.dataspace 3 at leak");
    }

    @OnEachJdk
    void saysNothingAndLeavesOneFileWhenAllIsWell() {
        Outcome outcome = recorder.run(LEAK, "3");

        assertThat(outcome.child().err()).isEmpty();
        assertThat(outcome.child().out()).isEqualTo("HDF5 counts 2 open objects\n");
        assertThat(outcome.recordings().toFile().list()).hasSize(1);
        assertThat(outcome.events("nativescope.HandleOpen")).isEmpty();
    }

    /** A class whose initialiser meets a full heap stays unusable, for the application too. */
    @OnEachJdk
    void snapshotsInitialiseNothingOnceTheApplicationRuns() throws IOException {
        recorder.flags("-Xlog:class+init:file=init.log::filecount=0").run(LEAK, "3");

        assertThat(Files.readAllLines(folder.resolve("init.log")).stream()
                        .dropWhile(line -> !line.contains("Initializing 'AppendLeak'"))
                        .filter(line -> line.contains("Initializing '") && !line.contains("(no method)")))
                .isNotEmpty()
                .noneMatch(line -> line.matches(".*(/management/|nativescope/events/).*"));
    }

    /** HotSpot waits 300 ms at exit for any thread that is in native code, and JFR samples the same threads. */
    @OnEachJdk
    void itsWatchdogDoesNotRestInNativeCode() {
        Outcome outcome = recorder.run(Program.of("jvm/Spinner"));

        assertThat(outcome.events("jdk.NativeMethodSample"))
                .filteredOn(sample -> "nativescope-watchdog"
                        .equals(sample.getThread("sampledThread").getJavaName()))
                .hasSizeLessThan(30);
    }

    @OnEachJdk
    void perCallEventsFollowJfrSettings() throws IOException {
        Outcome outcome = recorder.enabling("HandleOpen", "HandleClose").run(LEAK, "10");

        assertThat(outcome.events("nativescope.HandleOpen"))
                .filteredOn(open -> open.getString("kind").startsWith("hdf5."))
                .hasSize(34)
                .anyMatch(open -> "readings.h5".equals(open.getString("name")) && open.getStackTrace() != null);
        assertThat(outcome.events("nativescope.HandleClose"))
                .filteredOn(close -> close.getString("kind").startsWith("hdf5."))
                .hasSize(24);
    }

    @Test
    void worksWhenItsJarIsRenamed() throws IOException {
        Path renamed = Files.copy(Child.AGENT, folder.resolve("agent-1.jar"));
        Child child =
                recorder.flags("-javaagent:" + renamed + "=mode=check,out=out1").startWithoutAgent(LEAK, "5");

        assertThat(recorder.report(LEAK, child.succeed()).warnings())
                .containsExactly("handle-leak hdf5.dataspace 5 at leak");
    }

    @Test
    void itsJarHoldsNoClassThatCouldClash() throws IOException {
        try (JarFile jar = new JarFile(Child.AGENT.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("io/nativescope/") || name.startsWith("java/nativescope/"));
        }
    }
}
