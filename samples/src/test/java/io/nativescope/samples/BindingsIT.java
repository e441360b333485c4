package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in probes of the libraries that the build copies, in their newest releases or, with a profile, in old ones. */
class BindingsIT extends EndToEnd {
    private static final String RELEASES = System.getProperty("releases");
    private static final boolean OLD = RELEASES.equals("old");
    private static final Library SLF4J = Library.fromCentral("slf4j-api", "slf4j-nop");

    static Library jars(String names) {
        return Library.fromCentral(
                Stream.of(names.split(" ")).map(name -> RELEASES + '/' + name).toArray(String[]::new));
    }

    static Library netty41(String... parts) {
        return Library.fromCentral(
                Stream.of(parts).map(part -> "netty-" + part + "-4.1.92.Final").toArray(String[]::new));
    }

    private static Arguments binding(String program, List<Library> libraries, String... leaks) {
        return Arguments.of(
                program,
                libraries,
                Stream.of(leaks).map(leak -> "handle-leak " + leak).toList());
    }

    static Stream<Arguments> bindings() {
        String[] buffers = {"netty.buffer 300 at dropped", "netty.buffer 300 at kept", "netty.buffer 300 at sliced"};
        String[] arrow = {"arrow.buffer 50 at dropped", "arrow.buffer 50 at retained"};
        return Stream.of(
                binding(
                        "NettyBuffers",
                        List.of(jars("netty-common netty-buffer netty-transport netty-resolver")),
                        buffers),
                binding(
                        "ShadedNetty",
                        List.of(jars("grpc-netty-shaded")),
                        "netty.ssl-context 1 at context",
                        "netty.ssl-engine 7 at engine",
                        "netty.buffer 7 at buffer"),
                binding("ArrowBuffers", List.of(jars("arrow-memory-core arrow-memory-unsafe"), SLF4J), arrow),
                binding(
                        "ArrowBuffers",
                        List.of(
                                jars("arrow-memory-core arrow-memory-netty"
                                        + (OLD ? "" : " arrow-memory-netty-buffer-patch")),
                                netty41("common", "buffer"),
                                SLF4J),
                        arrow),
                binding("LwjglMemory", List.of(jars("lwjgl lwjgl-natives-linux")), "lwjgl.memory 100 at text"),
                binding(
                        "DuckDb",
                        List.of(jars("duckdb_jdbc")),
                        OLD
                                ? new String[] {
                                    "duckdb.database 1 at database",
                                    "duckdb.connection 1 at database",
                                    "duckdb.statement 13 at statement",
                                    "duckdb.statement 13 at plain",
                                    "duckdb.appender 1 at appender"
                                }
                                : new String[] {
                                    "duckdb.database 1 at database",
                                    "duckdb.statement 13 at statement",
                                    "duckdb.result 13 at plain",
                                    "duckdb.appender 1 at appender"
                                }),
                binding(
                        "Onnx",
                        List.of(jars("onnxruntime")),
                        "onnx.tensor 40 at result",
                        "onnx.tensor 40 at input",
                        "onnx.session 1 at session"),
                binding(
                        "Lmdb",
                        List.of(jars(
                                "lmdbjava native jnr-ffi jnr-constants jnr-x86asm jffi jffi-native asm asm-commons")),
                        "lmdb.cursor 17 at cursor",
                        "lmdb.transaction 17 at reader"),
                binding("Jpeg", List.of(), "imageio.writer 21 at writer"),
                binding(
                        "Brotli",
                        List.of(jars("brotli4j service native-linux-x86_64")),
                        "brotli.decoder 19 at stream"));
    }

    private Outcome run(String program, List<Library> libraries, String... args) {
        return recorder.run(Program.of("bindings/" + program, libraries.toArray(Library[]::new)), args);
    }

    @BeforeEach
    void openWhatTheLibrariesNeed() {
        recorder.flags("--add-opens=java.base/java.nio=ALL-UNNAMED", "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("bindings")
    void correctUseIsCleanAndEachLeakHasItsLineAndCountInBothModes(
            String program, List<Library> libraries, List<String> leaks) {
        assertThat(run(program, libraries).warnings()).isEmpty();
        Outcome checked = run(program, libraries, "leak");
        assertThat(checked.warnings()).containsExactlyInAnyOrderElementsOf(leaks);
        if (program.equals("Lmdb")) {
            // Its blocks are allocated through jffi, and are the handles' whether or not a stale pointer to them is
            // left.
            assertThat(checked.text()).contains("in mdb_cursor_open");
        }

        recorder.options("mode=production");
        Outcome production = run(program, libraries, "leak");
        assertThat(Stream.concat(production.warnings().stream(), production.infos().stream())
                        .filter(found -> found.startsWith("handle-leak")))
                .extracting(BindingsIT::withoutCount)
                .containsExactlyInAnyOrderElementsOf(
                        leaks.stream().map(BindingsIT::withoutCount).toList());
        assertThat(production.text()).doesNotContain("Partly watched", "Not watched");
    }

    private static String withoutCount(String finding) {
        return finding.replaceFirst(" \\d+ at ", " at ");
    }

    static List<String> allocators() {
        return OLD ? List.of("jemalloc", "rpmalloc") : List.of("jemalloc", "rpmalloc", "mimalloc");
    }

    @ParameterizedTest
    @MethodSource("allocators")
    void lwjglsOtherAllocatorsAreWatched(String allocator) {
        recorder.flags("-Dorg.lwjgl.system.allocator=" + allocator, "-Dorg.lwjgl.util.Debug=true");
        Library jars = jars("lwjgl-%1$s lwjgl-%1$s-natives-linux lwjgl lwjgl-natives-linux".formatted(allocator));
        Outcome outcome = run("LwjglMemory", List.of(jars), "leak");

        assertThat(outcome.child().err()).containsPattern("(?i)MemoryUtil allocator: \\S*" + allocator);
        assertThat(outcome.warnings()).containsExactly("handle-leak lwjgl.memory 100 at text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"disabled", "paranoid"})
    void neitherNettysConstantsNorItsOwnArenasAreLeaks(String detection) {
        // With native access it would call malloc, and make no arenas.
        recorder.on(Jdk.newest()).withoutNativeAccess().flags("-Dio.netty.leakDetection.level=" + detection);
        Outcome outcome = run("NettyConstants", List.of(jars("netty-common netty-buffer")));

        assertThat(outcome.warnings())
                .isNotEmpty()
                .allMatch(warning -> warning.matches("handle-leak netty.buffer \\d at leak"));
        assertThat(outcome.total("netty.buffer", "live")).isEqualTo(3);
        assertThat(outcome.total("ffm.arena", "live") > 0).isEqualTo(!OLD);
    }

    @Test
    void nettysBytesAreThoseOfTheBuffersThatAreCounted() {
        Outcome outcome = run("NettyBuffers", List.of(netty41("common", "buffer", "transport", "resolver")), "leak");

        assertThat(outcome.findings())
                .filteredOn(finding -> finding.get("severity").getAsString().equals("warning"))
                .extracting(finding -> finding.get("count") + " of "
                        + finding.getAsJsonObject("details").get("bytes").getAsLong() / 300)
                .containsExactlyInAnyOrder("300 of 200000", "300 of 1000", "300 of 500");
    }

    @Test
    void whatTheCollectorFreesIsALeakOnlyWhenItKeepsGrowing() {
        Program pointers = Program.of("bindings/Pointers", jars("javacpp javacpp-linux-x86_64 jna"));
        recorder.options("period=300ms");
        Child correct = recorder.start(pointers);
        Path correctOut = recorder.out();

        assertThat(recorder.run(pointers, "leak").warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak javacpp.pointer 800 at pointer", "handle-leak jna.memory 800 at memory");
        assertThat(Outcome.of(pointers, correct.succeed(), correctOut).warnings())
                .isEmpty();
    }

    @Test
    void aLibraryThatIsAbsentLoadsNoneOfItsCode() {
        Child child = recorder.flags("-verbose:class")
                .start(Program.of("bindings/Jpeg"))
                .succeed();

        assertThat(child.out())
                .contains("io.nativescope.binding.ProbePlan")
                .doesNotContain("Hdf5Semantics", "MpiSemantics");
    }

    @Test
    void nettysPackagesDoNotTakeTheBlameOffItForAnotherLibrarysHandles() {
        Outcome outcome = run("NettyInflater", List.of(netty41("common", "buffer", "transport", "codec")));

        assertThat(outcome.warnings())
                .containsExactly("handle-leak zip.inflater 11 at io.netty.handler.codec.compression.JdkZlibDecoder");
    }
}
