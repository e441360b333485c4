package io.nativescope.samples;

import static io.nativescope.samples.LeakingServer.SERVER;
import static io.nativescope.samples.LeakingServer.assertNamesOnlyTheLeak;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A disk that is full or cannot be written never reaches the application, and costs no data that was written. */
class DiskIT extends EndToEnd {
    private static final String MOUNT = "mkdir small && mount -t tmpfs -o size=20m none small || exit 9\n";

    private static final String END = """
            sleep 1.5 && kill $! && wait $!
            echo "status $?" && cat said
            [ -d out1 ] || cp -r small/out out1""";

    /** Fills a file system of its own when told to. */
    private static final String FILL = MOUNT + """
            "$@" 2>said &
            until [ -e fill ]; do sleep 0.1; done
            cat /dev/zero >small/filler
            until [ -s said ]; do sleep 0.1; done
            """;

    private static final String EMPTY = """
            rm small/filler
            until grep -q 'room again' said; do sleep 0.1; done
            """;

    private Child startIn(String script) {
        recorder.launcher(List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"));
        return recorder.options("period=200ms").start(SERVER, "100").await("serving");
    }

    private Outcome fillTheDisk(String afterwards) throws IOException, InterruptedException {
        Child child = startIn(FILL + afterwards + END);
        Thread.sleep(3000);
        Files.createFile(folder.resolve("fill"));

        assertThat(child.succeed().out())
                .contains("status 143", "its disk is nearly full")
                .doesNotContain("jfr");
        Outcome outcome = recorder.report(SERVER, child);
        assertNamesOnlyTheLeak(outcome.json());
        assertThat(outcome.watched()).contains("recording dropped");
        return outcome;
    }

    @OnEachJdk
    void aDiskThatFillsAtAStrokePausesOnlyTheRecording() throws Exception {
        recorder.options("out=small/out");
        fillTheDisk("");
    }

    @Test
    void soDoesThatOfARepositoryWhichTheUserChose() throws Exception {
        recorder.flags("-XX:FlightRecorderOptions:repository=small/chosen");
        fillTheDisk("");
    }

    @OnEachJdk
    void theRecordingGoesOnWhenThereIsRoomAndItsFileHasBothParts() throws Exception {
        recorder.options("out=small/out");

        Outcome outcome = fillTheDisk(EMPTY);

        assertThat(outcome.recordings().toFile().list()).hasSize(1);
        assertThat(outcome.events("jdk.ActiveRecording").stream()
                        .map(event -> event.getLong("id"))
                        .distinct())
                .hasSize(2);
        assertThat(outcome.recording().get("ending").getAsString()).isEqualTo("SIGTERM");
    }

    @Test
    void aDiskThatIsFullAtTheStartOnlyDelaysTheRecording() {
        recorder.options("out=small/out");

        Child child = startIn(MOUNT + "cat /dev/zero >small/filler\n\"$@\" 2>said &\n"
                + "until [ -s said ]; do sleep 0.1; done\n" + EMPTY + END);

        assertThat(recorder.report(SERVER, child.succeed()).total("hdf5.dataspace", "opened"))
                .isPositive();
    }

    @Test
    void chunksThatDoNotFitOnTheDiskTwiceOutliveTheJvm() throws IOException {
        recorder.options("out=small/out,mode=production")
                .enabling("HandleOpen")
                .launcher(List.of("unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT + """
                        "$@" 2>said &
                        until [ "$(du -sk small | cut -f1)" -gt 12500 ]; do sleep 0.1; done
                        kill $! && wait $!
                        cp -r small/out out1""", "sh"));

        Child child = recorder.start(SERVER, "30000").succeed();

        assertThat(recorder.report(SERVER, child).total("hdf5.dataspace", "opened"))
                .isGreaterThan(50_000);
    }

    @OnEachJdk
    void aTimeWithoutDescriptorsDamagesNoChunkEvenIfItLastsToTheEnd() {
        Program program = Program.of("harm/NoDescriptors");
        recorder.launcher(List.of("sh", "-c", "ulimit -n 128; exec \"$@\"", "sh"))
                .options("mode=production,max-age=6s");

        for (String[] args : new String[][] {{}, {"to the end"}}) {
            Outcome outcome = recorder.run(program, args);

            assertThat(outcome.child().err()).contains("Too many open files");
            assertThat(outcome.recording().get("ending").getAsString()).isEqualTo("exit");
        }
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
