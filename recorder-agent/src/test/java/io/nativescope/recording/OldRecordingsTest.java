package io.nativescope.recording;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.terms.Liveness;
import io.nativescope.terms.ReadMe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OldRecordingsTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final long MINUTE = 60_000;

    @TempDir
    Path out;

    private Path file(Path file, int minutesAgo) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, new byte[1000]);
        assertThat(file.toFile().setLastModified(NOW - minutesAgo * MINUTE)).isTrue();
        return file;
    }

    private Path finished(int minutesAgo) throws IOException {
        return file(
                out.resolve(OldRecordings.signed("host-1-" + minutesAgo, minutesAgo % 2 == 0 ? "" : "-tag-a") + ".jfr"),
                minutesAgo);
    }

    /** Returns its folder. */
    private Path unfinished(int minutesAgo) throws IOException {
        Path folder = out.resolve(finished(minutesAgo).getFileName().toString().replace(".jfr", ""));
        file(folder.resolve("chunks/2026_01_01_10_00_00.jfr"), minutesAgo);
        file(folder.resolve(ReadMe.FILE), minutesAgo);
        return folder;
    }

    private void keep(long bytes) {
        new OldRecordings(out, bytes, NOW).review();
    }

    @Test
    void theOldestGoUntilTheRestFit() throws IOException {
        List<Path> newestFirst = List.of(finished(1), finished(2), finished(3), finished(4));

        keep(2500);

        assertThat(newestFirst).extracting(Files::exists).containsExactly(true, true, false, false);
    }

    @Test
    void theNewestAndThoseOfTheSameJobAlwaysStay() throws IOException {
        List<Path> newestFirst = List.of(finished(-2), finished(-1), finished(1), finished(2));

        keep(1);

        assertThat(newestFirst).extracting(Files::exists).containsExactly(true, true, true, false);
    }

    @Test
    void aJvmThatRunsOrMayRunKeepsItsRecording() throws IOException {
        finished(1);
        Path running = unfinished(5000);
        Liveness.write(running.resolve(ReadMe.FILE), "");
        assertThat(running.resolve(ReadMe.FILE).toFile().setLastModified(0)).isTrue();
        Path withoutLock = unfinished(10);
        Path longSilent = unfinished(3000);

        keep(1);

        assertThat(List.of(running, withoutLock, longSilent))
                .extracting(Files::exists)
                .containsExactly(true, true, false);
    }

    @Test
    void whatTheAgentDidNotWriteStays() throws IOException {
        finished(1);
        Path own = unfinished(3000);
        Path elsewhere = file(out.resolve("elsewhere/2026_01_01_10_00_00.jfr"), 3000);
        Files.createSymbolicLink(own.resolve("link"), elsewhere.getParent());
        List<Path> others = List.of(
                elsewhere,
                file(own.resolve("notes.txt"), 3000),
                file(out.resolve("incident.jfr"), 3000),
                file(out.resolve("host-1-0123456789abcdef.jfr"), 3000),
                file(Path.of(own + "-copy.jfr"), 3000));

        keep(1);

        assertThat(others).allMatch(Files::exists);
        assertThat(own.resolve("chunks")).doesNotExist();
    }
}
