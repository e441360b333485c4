package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under use-after-close=throw, so that one JVM survives many wrong calls. CrashIT has those that go on. */
class UseAfterCloseIT extends EndToEnd {
    private static final String PROBE =
            "probe=" + Path.of("samples/src/test/programs/misuse/tables.probe").toAbsolutePath();

    @ParameterizedTest
    @CsvSource({"6.15.5, check, 5000", "11.8.1, production, 200000"})
    void rocksDbsObjectsStayKnownAsClosedThoughTheirAddressesAreRecycled(String release, String mode, String churn) {
        Outcome outcome = recorder.on(mode.equals("check") ? Jdk.CURRENT : Jdk.newest())
                .options("use-after-close=throw,mode=" + mode)
                .run(
                        Program.of("misuse/RocksClosed", Library.fromCentral("rocksdbjni-" + release + "-linux64")),
                        churn);

        assertThat(outcome.misuses())
                .containsExactlyInAnyOrder(
                        "use-after-close rocksdb.iterator 1 at recycled",
                                "use-after-close rocksdb.object 1 at argument",
                        "handle-misuse rocksdb.snapshot 1 at released again",
                                "use-after-close rocksdb.iterator 1 at outlived");
        assertThat(outcome.related("use-after-close rocksdb.iterator 1 at recycled"))
                .containsExactly(
                        "closed by thread \"main\" at first closed", "opened by thread \"main\" at first opened");
        assertThat(outcome.related("use-after-close rocksdb.iterator 1 at outlived")
                        .get(0))
                .isEqualTo("its RocksDB database was closed by thread \"closer\" at database closed");
        assertThat(outcome.child().err())
                .containsPattern("Caused by: .* closed by thread \"closer\"\\s+at org.rocksdb.RocksDB.close");
    }

    @Test
    void aProbeOfOnesOwnFindsEachSortOfFaultInPlainAddressesAndEveryFormatHasItsStacks() {
        Outcome outcome =
                recorder.options("use-after-close=throw," + PROBE).run(Program.of("misuse/Tables"), "wrongly");

        assertThat(outcome.misuses())
                .containsExactlyInAnyOrder(
                        "use-after-close tables.table 1 at used", "use-after-close tables.table 1 at outlived",
                        "handle-misuse tables.table 1 at freed again", "use-after-close tables.table 1 at reading");
        assertThat(outcome.related("handle-misuse tables.table 1 at freed again"))
                .containsExactly("closed by thread \"main\" at closed", "opened by thread \"main\" at opened");
        assertThat(outcome.related("use-after-close tables.table 1 at reading").get(0))
                .isEqualTo("closed by thread \"main\" at closed too soon");
        int closeLine = outcome.lineMarked("closed too soon");
        for (String format : List.of("text", "markdown", "html", "junit")) {
            assertThat(Cli.run("report", "--format", format, outcome.recordings())
                            .out())
                    .as(format)
                    .contains("Tables.java:" + closeLine);
        }
        assertThat(Cli.run("report", "--format", "sarif", outcome.recordings()).out())
                .contains("\"startLine\": " + closeLine);
    }

    @Test
    void recycledAddressesQuestionsHandOversAndNestedClosesAreNoFaults() {
        Outcome outcome = recorder.options("mode=production," + PROBE).run(Program.of("misuse/Tables"));

        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.total("tables.table", "closed")).isEqualTo(20_000);
    }

    @Test
    void aBusyHdf5KindIsFollowedCloselyOnceACallHasFailed() {
        Outcome outcome =
                recorder.options("mode=production").run(Program.of("misuse/Hdf5Closed", Library.HDF5_1_14), "300000");

        assertThat(outcome.warnings())
                .anyMatch(warning -> warning.matches("use-after-close hdf5.dataspace [12] at used"));
    }

    @Test
    void hdf5StillRefusesTheCallsItselfAndTheFindingsSayWhoClosedTheId() {
        Outcome outcome = recorder.run(Program.of("misuse/Hdf5Closed", Library.HDF5_1_14));

        assertThat(outcome.child().out().lines()).containsExactly("false", "refused", "refused");
        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "use-after-close hdf5.dataspace 1 at used", "handle-misuse hdf5.dataspace 1 at again");
        assertThat(outcome.warnings())
                .allSatisfy(warning -> assertThat(outcome.related(warning))
                        .containsExactly("closed by thread \"main\" at closed", "opened by thread \"main\" at opened"));
    }

    @Test
    void otherBindingsAreCheckedWhereTheyDoNotRefuseTheCallThemselves() {
        Library jars = Library.fromCentral(Stream.concat(
                        Stream.of("zstd-jni-1.4.4-7", "sqlite-jdbc-3.54.1.0"),
                        Stream.of(
                                        "onnxruntime duckdb_jdbc lmdbjava native jnr-ffi jnr-constants jnr-x86asm jffi jffi-native asm asm-commons"
                                                .split(" "))
                                .map(name -> "newest/" + name))
                .toArray(String[]::new));
        Outcome outcome = recorder.options("use-after-close=throw,malloc=false")
                .flags(
                        "-Dlmdbjava.disable.checks=true",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED")
                .run(Program.of("misuse/OthersClosed", jars));

        assertThat(outcome.misuses())
                .containsExactlyInAnyOrder(
                        "use-after-close onnx.tensor 1 at onnx",
                        "use-after-close lmdb.cursor 1 at lmdb",
                        "use-after-close zstd.compressor 1 at zstd");
        assertThat(outcome.child().out().lines().filter("the driver refused"::equals))
                .hasSize(2);
    }
}
