package io.nativescope.samples;

import static io.nativescope.samples.Library.HDF5_1_10;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BadFilesIT extends EndToEnd {
    private static final Program LEAK = Program.of("hdf5/AppendLeak", HDF5_1_10);
    private static byte[] good;

    @BeforeAll
    static void record(@TempDir Path scratch) throws IOException {
        good = Files.readAllBytes(
                new Recorder(() -> scratch).run(LEAK, "41").files().get(0));
    }

    private Path write(String name, byte[] bytes) throws IOException {
        return Files.write(folder.resolve(name), bytes);
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    @Test
    void eachNamesItsFileAndCauseAndHidesNoOther() throws IOException {
        recorder.flags("-XX:StartFlightRecording:filename=plain.jfr")
                .startWithoutAgent(LEAK, "1")
                .succeed();
        recorder.start(List.of("mkfifo", "pipe.jfr")).succeed();
        Map<Path, String> causes = Map.of(
                write("empty.jfr", new byte[0]), "the file is empty",
                folder.resolve("missing.jfr"), "no such file",
                write("short.jfr", Arrays.copyOf(good, 5000)), "it is cut off",
                write("foreign.jfr", "JAVA PROFILE 1.0.2".getBytes(UTF_8)), "it is not a flight recording",
                write("foreign.gz", gzip(new byte[1 << 20])), "what it holds is not a flight recording",
                write("short.gz", Arrays.copyOf(gzip(good), 4)), "it is cut off",
                folder.resolve("pipe.jfr"), "it is not a regular file",
                folder.resolve("plain.jfr"), "it was recorded without the nativescope agent");
        Path other = write("good.jfr", good);

        causes.forEach((file, cause) -> {
            Cli alone = Cli.run("report", file);
            assertThat(alone.status()).as(cause).isEqualTo(2);
            assertThat(alone.err().lines()).singleElement().asString().contains(file + ": " + cause);

            Cli together = Cli.run("report", "--fail-on", "never", file, other);
            assertThat(together.status()).as(cause).isEqualTo(2);
            assertThat(together.out()).contains("41 HDF5 dataspaces", "Not read:");
        });
    }

    @Test
    void gzippedAndZippedRecordingsOpenAndCountOnce() throws IOException {
        write("a.jfr.gz", gzip(good));
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("b.jfr.zip")))) {
            zip.putNextEntry(new ZipEntry("__MACOSX/._b.jfr"));
            zip.write(1);
            zip.putNextEntry(new ZipEntry("../b.JFR"));
            zip.write(good);
        }

        for (Path path : List.of(folder.resolve("a.jfr.gz"), folder.resolve("b.jfr.zip"), folder)) {
            Cli report = Cli.run("report", path);
            assertThat(report.status()).as(report.err()).isEqualTo(1);
            assertThat(report.out()).contains("WARNING  41 HDF5");
        }
    }

    private Path zip(String name, byte[] bytes) throws IOException {
        Path file = folder.resolve("packed.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.setLevel(0);
            zip.putNextEntry(new ZipEntry("notes.txt"));
            zip.putNextEntry(new ZipEntry(name));
            zip.write(bytes);
        }
        return file;
    }

    @Test
    void aZipsGzippedEntryIsReadAndItsDamagedOneIsNamed() throws IOException {
        assertThat(Cli.run("report", zip("a.jfr.gz", gzip(good))).out()).contains("WARNING  41 HDF5");

        byte[] packed = Files.readAllBytes(zip("a.jfr", good));
        packed[packed.length / 2] ^= 1;
        Cli report = Cli.run("report", "--fail-on", "never", write("damaged.zip", packed));

        assertThat(report.status()).isEqualTo(2);
        assertThat(report.err()).contains("damaged.zip!/a.jfr: it is damaged");
    }

    @Test
    void whatFollowsAnUnfinishedChunkIsRead() throws IOException {
        Child halted = recorder.start(Program.of("hdf5/Server", HDF5_1_10), "0").await("serving");
        eventually().until(() -> Cli.run("report", recorder.out()).out().contains("Watched"));
        halted.close();
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        try (Stream<Path> files = Files.walk(recorder.out())) {
            for (Path chunk : files.filter(file -> file.toString().endsWith(".jfr"))
                    .sorted()
                    .toList()) {
                Files.copy(chunk, joined);
            }
        }
        joined.write(good);

        assertThat(Cli.run("report", write("joined.jfr", joined.toByteArray())).out())
                .contains("WARNING  41 HDF5");
    }

    @Test
    void foldersThatLinkToEachOtherAreReadOnceAndALinkToNothingIsNamed() throws IOException {
        for (int from = 0; from < 12; from++) {
            for (int to = 0; to < 12; to++) {
                Files.createSymbolicLink(
                        Files.createDirectories(folder.resolve("f" + from)).resolve("to" + to), Path.of("../f" + to));
            }
        }
        write("f3/good.jfr", good);
        assertThat(Cli.run("report", folder).status()).isEqualTo(1);

        Files.createSymbolicLink(folder.resolve("gone.jfr"), Path.of("nowhere"));
        Cli report = Cli.run("report", "--fail-on", "never", folder);

        assertThat(report.status()).isEqualTo(2);
        assertThat(report.err()).contains("gone.jfr: it is a link to nothing");
    }

    @Test
    void runningOutOfHeapIsNoVerdict() throws IOException {
        Path baseline = write("huge.json", new byte[40 << 20]);
        Child child = recorder.start(List.of(
                Jdk.CURRENT.tool("java"),
                "-Xmx16m",
                "-jar",
                Child.CLI.toString(),
                "report",
                "--baseline",
                baseline.toString(),
                write("good.jfr", good).toString()));

        assertThat(child.finish()).isEqualTo(2);
        assertThat(child.err().lines()).singleElement().asString().contains("not enough heap");
    }

    @Test
    void aChunkThatIsCutOffIsReadToItsLastFlush() throws Exception {
        Program server = Program.of("hdf5/Server", HDF5_1_10);
        Child child = recorder.options("period=100ms").start(server, "100").await("serving");
        Thread.sleep(4000);
        child.process().destroy();
        child.finish();
        byte[] whole = Files.readAllBytes(recorder.report(server, child).files().get(0));

        // The last chunk has only the JVM's description.
        int end = 0;
        for (int next = 0;
                next < whole.length;
                next += (int) ByteBuffer.wrap(whole).getLong(next + Long.BYTES)) {
            end = next;
        }

        Cli report = Cli.run("report", write("cut.jfr", Arrays.copyOf(whole, end - 500)));
        assertThat(report.status()).isEqualTo(2);
        assertThat(report.err()).contains("lacks 500 bytes, and only its first");
        assertThat(report.out()).contains("HDF5 dataspaces are piling up");
    }

    @Test
    void randomDamageNeverHangsOrThrows() throws IOException {
        // A new recording would differ from run to run, and so would the damage.
        byte[] fixed;
        try (InputStream in =
                new GZIPInputStream(Files.newInputStream(Path.of("samples/src/test/releases/format-1.jfr.gz")))) {
            fixed = in.readAllBytes();
        }
        Random random = new Random(11);
        for (int trial = 0; trial < 60; trial++) {
            byte[] damaged = fixed.clone();
            for (int i = 0; i < 3; i++) {
                damaged[random.nextInt(trial % 2 == 0 ? 200 : damaged.length)] = (byte) random.nextInt();
            }
            assertThat(Cli.run("report", write("damaged.jfr", damaged)).err())
                    .as("trial " + trial)
                    .doesNotContain("internal error", "\tat ");
        }
    }
}
