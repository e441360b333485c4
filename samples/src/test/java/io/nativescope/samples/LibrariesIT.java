package io.nativescope.samples;

import static io.nativescope.samples.Library.fromCentral;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in probes, each on an old and the newest release, and bugs that those libraries have published. */
class LibrariesIT extends EndToEnd {
    static Stream<Object[]> zstd() {
        return Stream.concat(
                Stream.<Object[]>of(new Object[] {Jdk.CURRENT, "1.4.4-7"}),
                Jdk.installed().stream().map(jdk -> new Object[] {jdk, "1.6.0-1"}));
    }

    @OnEachJdk
    void zip() {
        assertThat(recorder.run(Program.of("libs/Zip")).faults()).isEmpty();

        Outcome outcome = recorder.run(Program.of("libs/Zip"), "leak");
        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak zip.inflater 211 at dropped",
                        "handle-leak zip.deflater 13 at kept",
                        "handle-leak zip.inflater 13 at given");
        assertThat(outcome.text()).contains("opened by new GZIPInputStream, 211 freed late by a cleaner or finalizer");
    }

    @ParameterizedTest
    @MethodSource("zstd")
    void zstd(Jdk jdk, String release) {
        Outcome outcome = recorder.on(jdk).run(Program.of("libs/ZstdUse", fromCentral("zstd-jni-" + release)), "leak");

        // The old release really does read a field inside its critical sections.
        assertThat(outcome.text().contains("jni-call-in-critical")).isEqualTo(release.equals("1.4.4-7"));
        assertThat(outcome.warnings())
                .filteredOn(warning -> warning.startsWith("handle"))
                .containsExactlyInAnyOrder(
                        "handle-leak zstd.decompressor 17 at stream",
                        "handle-leak zstd.compressor 17 at context",
                        "handle-leak zstd.dictionary 17 at dictionary");
        assertThat(outcome.total("zstd.compressor", "opened")).isEqualTo(1 + 3 * 50 + 17);
    }

    @Test
    void zstdsCloseOnceForgotTheFreeWhenItsStreamFailed() {
        Outcome faulty = recorder.run(Program.of("libs/ZstdUse", fromCentral("zstd-jni-1.4.4-7")), "broken");
        assertThat(faulty.warnings()).containsOnlyOnce("handle-leak zstd.compressor 7 at broken");
        assertThat(faulty.text()).contains("the library's own fault");

        assertThat(recorder.run(Program.of("libs/ZstdUse", fromCentral("zstd-jni-1.6.0-1")), "broken")
                        .faults())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"6.15.5", "11.8.1"})
    void rocksDb(String release) {
        Outcome outcome =
                recorder.run(Program.of("libs/Rocks", fromCentral("rocksdbjni-" + release + "-linux64")), "leak");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak rocksdb.write-batch 23 at batch", "handle-leak rocksdb.object 23 at options",
                        "handle-leak rocksdb.snapshot 1 at snapshot",
                                "handle-leak rocksdb.iterator 1 at after its database");
        assertThat(outcome.text())
                .contains("Their owners were closed")
                .containsPattern(
                        release.startsWith("6")
                                ? "23 freed late"
                                : "collected and never freed, holding \\S+ k?B such as ReadOptions");
        assertThat(outcome.child().out()).containsPattern("made [2-9]\\d");
    }

    @Test
    void whatALibraryKeepsForItselfIsALeakWhenThereAreMany() {
        assertThat(recorder.run(Program.of("libs/RocksReopened", fromCentral("rocksdbjni-11.8.1-linux64")))
                        .warnings())
                .containsExactly("handle-leak rocksdb.object 13 at reopened");
    }

    @Test
    void rocksDbsMultiGetOnceKeptArrayElements() {
        Outcome faulty = recorder.run(Program.of("libs/RocksMultiGet", fromCentral("rocksdbjni-7.9.2-linux64")));
        assertThat(faulty.warnings()).containsExactly("pin-leak jni.array-elements 222 at get");
        assertThat(faulty.text()).contains("the library's own fault, in the native code of rocksdbjni-7.9.2");

        assertThat(recorder.run(Program.of("libs/RocksMultiGet", fromCentral("rocksdbjni-11.8.1-linux64")))
                        .faults())
                .isEmpty();
    }

    @Test
    void hdrHistogramOnceLeftItsInflaterOpen() {
        Outcome faulty = recorder.run(Program.of("libs/Decode", fromCentral("HdrHistogram-2.1.8")));
        assertThat(faulty.warnings())
                .containsExactly("handle-leak zip.inflater 333 at org.HdrHistogram.AbstractHistogram");
        assertThat(faulty.text()).contains("It is opened inside HdrHistogram-2.1.8.jar");

        assertThat(recorder.run(Program.of("libs/Decode", fromCentral("HdrHistogram-2.1.9")))
                        .faults())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.21.0.1", "3.54.1.0"})
    void sqlite(String release) throws IOException {
        Outcome outcome = recorder.run(Program.of("libs/Sqlite", fromCentral("sqlite-jdbc-" + release)), "leak");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak sqlite.statement 19 at statement",
                        "handle-leak sqlite.connection 1 at connection");
        assertThat(outcome.text()).contains("a.db");
        assertThat(Files.readString(outcome.files().get(0), StandardCharsets.ISO_8859_1))
                .doesNotContain("hunter2");
    }

    @Test
    void arenas() {
        Outcome outcome = recorder.on(Jdk.newest()).run(Program.of("jdk25/Arenas"), "leak");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak ffm.arena 307 at dropped",
                        "handle-leak ffm.auto-allocation 307 at piled",
                        "handle-leak ffm.arena 1 at wrong thread");
        assertThat(outcome.text()).contains("holding 307 kB");
    }

    static Stream<Arguments> inProduction() {
        return Stream.of(
                Arguments.of(Program.of("libs/Zip"), "leak", "zip.deflater 13 at kept"),
                Arguments.of(
                        Program.of("libs/ZstdUse", fromCentral("zstd-jni-1.6.0-1")),
                        "leak",
                        "zstd.dictionary 17 at dictionary"),
                Arguments.of(
                        Program.of("libs/Rocks", fromCentral("rocksdbjni-11.8.1-linux64")),
                        "leak",
                        "rocksdb.write-batch 23 at batch"),
                Arguments.of(
                        Program.of("libs/Sqlite", fromCentral("sqlite-jdbc-3.54.1.0")),
                        "leak",
                        "sqlite.statement 19 at statement"),
                Arguments.of(Program.of("jdk25/Arenas"), "leak", "ffm.arena 307 at dropped"),
                Arguments.of(Program.of("hdf5/AppendLeak", Library.HDF5_1_14), "40013", "hdf5.dataspace 40013 at leak"),
                Arguments.of(Program.of("mpi/CommEachStep", Library.OPEN_MPI), "", "mpi.comm 37 at leak"));
    }

    /** Low thresholds have the optimising compiler take the woven methods even in a short program. */
    @ParameterizedTest(name = "{2}")
    @MethodSource("inProduction")
    void eachLibraryInProductionModeWithC2(Program program, String argument, String leak) {
        recorder.on(program.source().getParent().endsWith("jdk25") ? Jdk.newest() : Jdk.CURRENT)
                .withC2()
                .flags(
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=CompileThresholdScaling,java.nativescope.*::*,0.01")
                .launcher(program.libraries().contains(Library.OPEN_MPI) ? Program.mpirun(2) : List.of())
                .options("mode=production");

        Outcome outcome = recorder.run(program, argument.isEmpty() ? new String[0] : new String[] {argument});

        assertThat(Stream.concat(outcome.warnings().stream(), outcome.infos().stream()))
                .contains("handle-leak " + leak);
    }

    @Test
    void aBuiltInProbeCanBeSkipped() {
        Outcome outcome = recorder.options("skip=zip").run(Program.of("libs/Zip"), "leak");

        assertThat(outcome.faults()).isEmpty();
        assertThat(outcome.watched()).contains("zip not-watched");
    }

    @Test
    void classesThatMockitoHasChangedFirstAreStillWatched() {
        Outcome outcome = recorder.flags(HarmlessIT.MOCKITOS_AGENT).run(Program.of("harm/Mocked", HarmlessIT.MOCKED));

        assertThat(outcome.warnings()).singleElement().asString().matches("handle-leak rocksdb\\S+ 1 at leak");
    }
}
