package io.nativescope.samples;

import static io.nativescope.samples.Library.HDF5_1_10;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class GateIT extends EndToEnd {
    private static final Program LEAK = Program.of("hdf5/AppendLeak", HDF5_1_10);

    private static Cli against(Path baseline, Outcome outcome) {
        return Cli.run("report", "--baseline", baseline, outcome.recordings());
    }

    @Test
    void aBaselineAcceptsWhatWasThereAndListsWhatWasFixed() throws IOException {
        Path known = folder.resolve("new folder/known.json");
        Cli first =
                Cli.run("report", "--output", known, recorder.run(LEAK, "100").recordings());
        assertThat(first.status()).isEqualTo(1);
        assertThat(first.out()).contains("WARNING  100 HDF5");
        // As PowerShell saves it.
        Files.writeString(known, Files.readString(known).replace("\n", "\r\n"), StandardCharsets.UTF_16);

        Cli same = against(known, recorder.run(LEAK, "120"));
        assertThat(same.status()).isZero();
        assertThat(same.out()).contains("KNOWN    120 HDF5", "No new warnings");

        Cli grown = against(known, recorder.run(LEAK, "300"));
        assertThat(grown.status()).isEqualTo(1);
        assertThat(grown.out()).contains("worse than in the baseline, which has 100");

        Cli blind = against(known, recorder.run(Program.of("jni/Commit"), "1", "fixed"));
        assertThat(blind.out()).contains("Not checked: HDF5").doesNotContain("Fixed");

        Cli other = against(known, recorder.run(Program.of("hdf5/OddName", HDF5_1_10)));
        assertThat(other.status()).isEqualTo(1);
        assertThat(other.out())
                .contains("1 new warning", "Fixed: 100 HDF5 dataspaces were never closed, in AppendLeak.length.");
    }

    @Test
    void aFaultIsFixedOnlyIfItWasLookedFor() {
        Program bitmap = Program.of("jni/Bitmap");
        Path known = folder.resolve("known.json");
        Cli.run(
                "report",
                "--output",
                known,
                recorder.run(bitmap).recordings(),
                recorder.run(LEAK, "5").recordings());

        assertThat(against(known, recorder.run(bitmap, "fixed")).out())
                .contains("Fixed: Native code wrote past the end", "Not checked: HDF5", "1 fixed");
        recorder.options("mode=production");
        assertThat(against(known, recorder.run(bitmap, "fixed")).out())
                .contains("No new warnings")
                .doesNotContain("Fixed");
    }

    @Test
    void suppressedFindingsAreCountedAndUnusedLinesNamed() throws IOException {
        Path file = Files.writeString(
                folder.resolve("accepted"), "handle-leak hdf5.* AppendLeak.length # ours\npin-leak\n");
        Path recordings = recorder.run(LEAK, "10").recordings();

        Cli text = Cli.run("report", "--suppressions", file, recordings);
        assertThat(text.status()).isZero();
        assertThat(text.out())
                .contains("1 suppressed", "Unused suppression:", "accepted:2: pin-leak")
                .doesNotContain("WARNING");
        JsonObject json = JsonParser.parseString(
                        Cli.run("report", "--suppressions", file, "--format", "json", recordings)
                                .out())
                .getAsJsonObject();
        assertThat(Outcome.objects(json, "suppressed")
                        .get(0)
                        .getAsJsonObject("suppression")
                        .get("reason")
                        .getAsString())
                .isEqualTo("ours");
    }

    @Test
    void thresholdsAndFailOnDecideTheStatus() {
        Path recordings = recorder.flags("-XX:+UseSerialGC")
                .run(Program.of("jni/Faulty"), "sections")
                .recordings();

        assertThat(Cli.run("report", recordings).status()).isEqualTo(1);
        assertThat(Cli.run("report", "--fail-on", "never", recordings).status()).isZero();
        assertThat(Cli.run("report", "--section-warning", "1m", recordings).status())
                .isZero();
        assertThat(Cli.run("report", "--section-warning", "1m", "--fail-on", "INFO", recordings)
                        .status())
                .isEqualTo(1);
        assertThat(Cli.run("report", "--min-growth", "-1", recordings).status()).isEqualTo(2);
    }

    @Test
    void aWrongFileStopsRunBeforeTheCommandStarts() throws IOException {
        Path file = Files.writeString(folder.resolve("known.json"), "Picked up JAVA_TOOL_OPTIONS\n{}");
        for (String flag : List.of("--baseline", "--suppressions", "--sources")) {
            Cli run = Cli.run("run", "--out", folder, flag, file, "--", "touch", folder.resolve("ran"));

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err().lines()).singleElement().asString().contains(file.toString());
        }
        assertThat(Cli.run("run", "--output", folder.resolve("a.jfr"), "--", "touch", folder.resolve("ran"))
                        .status())
                .isEqualTo(2);
        assertThat(folder.resolve("ran")).doesNotExist();
    }
}
