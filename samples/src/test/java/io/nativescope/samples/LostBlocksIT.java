package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Check mode counts every block, and finds those that nothing points to at the end. */
class LostBlocksIT extends EndToEnd {
    private static final Program LOSSES = Program.of("memory/Losses");
    private static final Program SHAPES = Program.of("memory/Shapes");

    @OnEachJdk
    void eachWayOfLosingIsCountedAndNoWayOfKeepingIs() {
        Outcome outcome = recorder.run(LOSSES);

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "native-memory-leak malloc 200 at plain",
                        "native-memory-leak malloc 200 at grown",
                        "native-memory-leak malloc 200 at aligned",
                        "native-memory-leak malloc 200 at printed",
                        "native-memory-leak malloc 600 at chain",
                        "native-memory-leak mmap 200 at mapping",
                        "native-memory-leak malloc 200 at dropped",
                        "native-memory-leak malloc 200 at libLosses.so");
        assertThat(outcome.infos())
                .anyMatch(info -> info.endsWith("at start"))
                .anyMatch(info -> info.endsWith("at seldom"));
        assertThat(outcome.findings())
                .filteredOn(finding -> finding.get("severity").getAsString().equals("warning"))
                .extracting(finding ->
                        finding.getAsJsonObject("details").get("bytes").getAsInt() / 200)
                .containsExactlyInAnyOrder(1000, 3000, 500, 100, 3 * 40, 4096, 64, 72);
        assertThat(outcome.text())
                .contains(
                        "lose_in_thread",
                        "No probe: libLosses.so: only its native memory and its use of JNI are watched");
    }

    @Test
    void aPointerLeftInABlockFromItsLastUseNeitherHidesALossNorTakesTheBlame() {
        Outcome outcome = recorder.run(Program.of("memory/Leftovers"));

        assertThat(outcome.child().out()).isEqualTo("true\n");
        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "native-memory-leak malloc 200 at first",
                        "native-memory-leak malloc 200 at unwritten",
                        "native-memory-leak malloc 200 at second",
                        "native-memory-leak malloc 200 at third",
                        "native-memory-leak malloc 200 at grown");
    }

    /** A megabyte holds some 3,000 stacks. */
    @Test
    void aLeakAfterFarMoreJavaStacksThanFitStillHasItsLine() {
        Outcome outcome = recorder.options("max-memory=1m").run(Program.of("memory/ManyStacks"));

        assertThat(outcome.warnings()).containsExactly("native-memory-leak malloc 200 at leak");
        assertThat(outcome.watched()).contains("malloc watched");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "libjemalloc.so.2", "libtcmalloc_minimal.so.4"})
    void newIsWatchedUnderEachAllocatorAndItsCallerHasItsPlainName(String allocator) {
        Outcome outcome =
                recorder.launcher(List.of("env", "LD_PRELOAD=" + allocator)).run(SHAPES);

        assertThat(outcome.child().err()).doesNotContain("cannot be preloaded");
        assertThat(outcome.warnings()).containsExactly("native-memory-leak malloc 1000 at lost");
        assertThat(Outcome.objects(outcome.finding(), "nativeStack"))
                .allMatch(frame -> frame.get("library").getAsString().equals("libShapes.so"))
                .extracting(frame -> frame.get("symbol").getAsString())
                .contains("geometry::triangulate(int)")
                .endsWith("Java_Shapes_lose");
    }

    @OnEachJdk
    void codeWithoutUnwindTablesGetsItsJavaLinesAndAnUnseenUnmapIsNoLeak() {
        Outcome outcome = recorder.run(Program.of("memory/NoTables"));

        assertThat(outcome.child().out()).isEqualTo(2999 * 3000 / 2 + "\n");
        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "native-memory-leak malloc 3000 at block",
                        "native-memory-leak malloc 60 at jump",
                        "native-memory-leak mmap 60 at mapping");
    }

    @OnEachJdk
    void aCallThroughJnaIsNamed() {
        Outcome outcome = recorder.run(Program.of("memory/ThroughJna", Library.fromCentral("jna-5.14.0")));

        assertThat(outcome.warnings()).singleElement().asString().startsWith("native-memory-leak malloc 300 at ");
        assertThat(outcome.text()).contains("at ThroughJna.main(");
    }

    @Test
    void aDowncallIsNamedAndACriticalOneDoesNotHang() {
        Outcome outcome = recorder.on(Jdk.newest()).run(Program.of("jdk25/Downcalls"));

        assertThat(outcome.warnings()).containsExactly("native-memory-leak malloc 300 at lost");
    }

    @OnEachJdk
    void allocatingUnderLocksThatTheJvmWantsHangsNothingAndChangesNoResult() {
        Program hazards = Program.of("memory/Hazards");
        recorder.flags("-Xlog:gc*:file=gc.log:time");

        Outcome outcome = recorder.run(hazards, hazards.classes().toString());

        assertThat(outcome.child().out()).isEqualTo("right\n");
        assertThat(outcome.warnings()).noneMatch(warning -> warning.startsWith("native-memory-leak"));
        assertThat(outcome.watched()).contains("malloc watched");
    }

    @Test
    void theOptionSwitchesItOffAndTheReportSaysSo() {
        Outcome outcome = recorder.options("malloc=false").run(SHAPES);

        assertThat(outcome.faults()).isEmpty();
        assertThat(outcome.watched()).contains("malloc not-watched", "libShapes.so no-probe");
        assertThat(outcome.text()).contains("only its use of JNI is watched");
    }

    @Test
    void aLeakedHandleGetsTheMemoryBehindItAndNoOtherLineIsBlamed() {
        Outcome outcome = recorder.run(Program.of("hdf5/AppendLeak", Library.HDF5_1_10), "3000");

        assertThat(outcome.warnings()).containsExactly("handle-leak hdf5.dataspace 3000 at leak");
        assertThat(outcome.finding().getAsJsonObject("details").get("bytes").getAsLong())
                .isBetween(3000L * 100, 3000L * 2000);
        assertThat(outcome.text()).doesNotContain("No probe");
    }

    @Test
    void idsThatTheBindingLosesAreNamedByTheJavaCall() {
        Outcome outcome = recorder.run(Program.of("hdf5/VariableLength", Library.HDF5_1_14));

        assertThat(outcome.child().out()).contains("300 datatypes are open");
        assertThat(outcome.warnings()).singleElement().asString().matches("native-memory-leak malloc \\d+ at write");
    }

    @Test
    void aPublishedLeakInALibraryIsFoundAndItsFixIsClean() {
        Outcome faulty = recorder.run(tlsContexts("2.0.60.Final"));

        assertThat(faulty.warnings()).singleElement().asString().matches("native-memory-leak malloc 10\\d at context");
        assertThat(faulty.text()).contains("netty_internal_tcnative_SSLContext_make", "at TlsContexts.main(");
        assertThat(recorder.run(tlsContexts("2.0.61.Final")).warnings()).isEmpty();
    }

    private static Program tlsContexts(String release) {
        return Program.of(
                "memory/TlsContexts",
                Library.fromCentral(
                        "netty-tcnative-classes-" + release,
                        "netty-tcnative-boringssl-static-" + release + "-linux-x86_64"),
                Library.fromCentral(Stream.of("common", "buffer", "handler", "transport", "codec")
                        .map(part -> "netty-" + part + "-4.1.92.Final")
                        .toArray(String[]::new)));
    }

    @Test
    void topNativeRanksByBytesAndWritesProfilesWithBothKindsOfFrame() throws IOException {
        Outcome outcome = recorder.run(LOSSES);
        Path out = outcome.recordings();

        assertThat(outcome.top("native", "native-bytes"))
                .startsWith(200 * 4096 + " libLosses.so")
                .endsWith("at mapping");
        assertThat(Cli.run("top", "native", "--format", "collapsed", out).out())
                .containsPattern("(?m)^Losses.main:\\d+;Losses.grown;Java_Losses_grown 600000$");
        assertThat(Cli.run("top", "native", "--format", "html", out).out())
                .contains("Live native memory", "Java_Losses_grown (libLosses.so)")
                .doesNotContain("<script src");

        Path pprof = folder.resolve("native.pb.gz");
        List<String> top = recorder.nativescope(List.of("top", "native", "--format", "pprof"), List.of(out.toString()));
        recorder.start(Stream.concat(Stream.of("sh", "-c", "\"$@\" > native.pb.gz", "sh"), top.stream())
                        .toList())
                .succeed();
        try (InputStream zipped = new GZIPInputStream(Files.newInputStream(pprof))) {
            Files.copy(zipped, folder.resolve("native.pb"));
        }
        assertThat(recorder.start(List.of("sh", "-c", "protoc --decode_raw < native.pb"))
                        .succeed()
                        .out())
                .contains("\"inuse_space\"", "\"Java_Losses_grown\"", "\"Losses.main\"")
                .containsPattern("2: 200\\s+2: 600000");
    }
}
