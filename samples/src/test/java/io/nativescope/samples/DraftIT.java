package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** From a jar to a probe that works, and what {@code probe} says of one that does not. */
class DraftIT extends EndToEnd {
    private static final Program TILES = Program.of("tutorial/Tiles");

    private Path save(String probe) throws IOException {
        return Files.writeString(folder.resolve("my.probe"), probe);
    }

    @Test
    void aDraftFindsTheLeakAsItStands() throws IOException {
        Path probe = save(Cli.run("probe", "--suggest", TILES.classes()).out());
        recorder.options("probe=" + probe);

        assertThat(recorder.run(TILES).warnings())
                .singleElement()
                .asString()
                .matches("handle-leak \\S+\\.tiles 100 at leak");
        Outcome fixed = recorder.run(TILES, "fixed");
        assertThat(fixed.warnings()).isEmpty();
        assertThat(Cli.run("probe", probe, TILES.classes(), "--recording", fixed.recordings())
                        .status())
                .isZero();
    }

    @Test
    void aDraftOfARealLibraryFollowsTheHandleThroughItsFieldToTheRightArgument() throws IOException {
        Path jar = Library.fromCentral("newest/onnxruntime").installedJars().get(0);
        String draft = Cli.run("probe", "--suggest", jar).out();

        assertThat(draft)
                .contains(
                        "packages ai.onnxruntime",
                        "open  onnxruntime.run-options  createRunOptions(long)  # the result is kept in a field",
                        "close onnxruntime.session  closeSession(long,long)  handle=arg1");
        assertThat(Cli.run("probe", save(draft), jar).status()).isZero();
    }

    @Test
    void aJarWithoutNativeMethodsGetsAdviceAndNoDraft() {
        Cli suggest = Cli.run(
                "probe",
                "--suggest",
                Library.fromCentral("HdrHistogram-2.1.9").installedJars().get(0));

        assertThat(suggest.status()).isEqualTo(2);
        assertThat(suggest.err()).contains("HdrHistogram-2.1.9.jar: it has no native methods");
    }

    @Test
    void aCloseThatClosesNothingShowsInARecording() throws IOException {
        Path probe = save(Files.readString(TILES.source().resolveSibling("tiles.probe"))
                .replace("tile free", "tile free fails=throw handle=none"));
        Outcome outcome = recorder.options("probe=" + probe).run(TILES, "fixed");

        Cli check = Cli.run("probe", probe, TILES.classes(), "--recording", outcome.recordings());

        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out()).containsPattern("tiles.tile was opened \\d+ times? and never once closed");
    }

    @Test
    void theJdksOwnClassesNeedNoJar() throws IOException {
        String builtIn = Files.readString(Path.of("probes/src/main/resources/io/nativescope/probe/imageio.probe"));

        assertThat(Cli.run("probe", save(builtIn)).out())
                .contains("JPEGReaderDisposerRecord.dispose()", "Every line matches.");
        assertThat(Cli.run("probe", save(builtIn.replace("pData", "data"))).out())
                .contains("has no field data");
    }
}
