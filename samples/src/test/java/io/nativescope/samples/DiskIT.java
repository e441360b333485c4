package io.nativescope.samples;

import static io.nativescope.samples.LeakingServer.SERVER;
import static io.nativescope.samples.LeakingServer.assertNamesOnlyTheLeak;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A disk that is full or cannot be written never reaches the application. */
class DiskIT extends EndToEnd {
    /** Mounts a file system of its own, fills it when told to, and copies out what was recorded on it. */
    private static final String SCRIPT = """
            mkdir small && mount -t tmpfs -o size=16m none small || exit 9
            "$@" 2>said &
            until [ -e fill ]; do sleep 0.1; done
            cat /dev/zero >small/filler
            until [ -s said ]; do sleep 0.1; done
            sleep 1.5 && kill $! && wait $!
            echo "status $?" && cat said
            [ -d out1 ] || cp -r small/out out1""";

    private void fillTheDisk() throws IOException, InterruptedException {
        recorder.launcher(List.of("unshare", "--map-root-user", "--mount", "sh", "-c", SCRIPT, "sh"));
        Child child = recorder.options("period=200ms").start(SERVER, "100").await("serving");
        Thread.sleep(3000);
        Files.createFile(folder.resolve("fill"));

        assertThat(child.succeed().out())
                .contains("status 143", "its disk is nearly full")
                .doesNotContain("jfr");
        Outcome outcome = recorder.report(SERVER, child);
        assertNamesOnlyTheLeak(outcome.json());
        assertThat(outcome.watched()).contains("recording dropped");
    }

    @OnEachJdk
    void aDiskThatFillsAtAStrokeStopsOnlyTheRecording() throws Exception {
        recorder.options("out=small/out");
        fillTheDisk();
    }

    @Test
    void soDoesThatOfARepositoryWhichTheUserChose() throws Exception {
        recorder.flags("-XX:FlightRecorderOptions:repository=small/chosen");
        fillTheDisk();
    }

    @Test
    void anUnwritableFolderIsToldInOneLine() {
        Child child = recorder.options("out=/proc/nowhere")
                .start(Program.of("hdf5/AppendLeak", Library.HDF5_1_10), "3")
                .succeed();

        assertThat(child.out()).startsWith("HDF5 counts");
        assertThat(child.err().lines()).singleElement().asString().contains("not recording", "/proc/nowhere");
    }
}
