package io.nativescope.samples;

import static io.nativescope.samples.Library.fromCentral;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Findings whose site lies in a library, and the application's lines that led there. */
class CallerIT extends EndToEnd {
    private static final Program TWICE = Program.of("libs/DecodeTwice", fromCentral("HdrHistogram-2.1.8"));
    private static final String LEAD = "DecodeTwice.load(DecodeTwice.java:18)";
    private static final Path FIRST_BASELINE =
            Path.of("samples/src/test/baselines/format-1-decode-twice.json").toAbsolutePath();

    @TempDir
    static Path scratch;

    private static Outcome twice;

    @BeforeAll
    static void record() {
        twice = new Recorder(() -> scratch).run(TWICE);
    }

    private static List<String> callers(JsonObject report) {
        return Outcome.objects(report, "findings").stream()
                .filter(finding -> finding.get("rule").getAsString().equals("handle-leak"))
                .map(finding -> finding.get("caller").isJsonNull()
                        ? "none"
                        : finding.getAsJsonObject("caller").get("method").getAsString())
                .toList();
    }

    @Test
    void twoCallersOfOneSiteStayApart() {
        assertThat(twice.warnings())
                .hasSize(2)
                .containsOnly("handle-leak zip.inflater 41 at org.HdrHistogram.AbstractHistogram");
        assertThat(callers(twice.json())).containsExactlyInAnyOrder("load", "reload");
        assertThat(twice.text()).doesNotContain("library's own fault");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "markdown", "html", "junit", "sarif"})
    void everyFormatLeadsWithTheApplicationsLine(String format) {
        String report =
                Cli.run("report", "--format", format, twice.recordings()).out();

        assertThat(report).contains("AbstractHistogram.java");
        assertThat(report.substring(0, report.indexOf("AbstractHistogram.java")))
                .contains("DecodeTwice.java");
    }

    @Test
    void textFoldsTheLibraryAndBreaksNoFrame() {
        assertThat(Cli.run("report", twice.recordings()).out())
                .contains("\n  at " + LEAD + '\n')
                .containsPattern(
                        "which calls, through 1 more, org.HdrHistogram.AbstractHistogram.\\w+\\(AbstractHistogram.java:\\d+\\)\n");
    }

    @Test
    void ownNamesTheApplicationToTheReportOrToTheAgent() {
        String report = Cli.run("report", "--format", "json", "--own", "org.HdrHistogram", twice.recordings())
                .out();

        assertThat(callers(JsonParser.parseString(report).getAsJsonObject())).containsOnly("none");
        assertThat(callers(recorder.options("own=org.HdrHistogram").run(TWICE).json()))
                .containsOnly("none");
    }

    /** The first release made this baseline from the same program. */
    @Test
    void aBaselineThatKnowsNoCallersStillAccepts() {
        Cli report = Cli.run("report", "--baseline", FIRST_BASELINE, twice.recordings());

        assertThat(report.status()).as(report.out()).isZero();
        assertThat(report.out()).contains("KNOWN").doesNotContain("Fixed");
    }

    @Test
    void thatBaselineAcceptsMovedLinesAndFailsANewCaller() throws IOException {
        Files.writeString(
                folder.resolve("DecodeTwice.java"),
                "\n".repeat(7)
                        + Files.readString(TWICE.source())
                                .replace(
                                        "reload();",
                                        "reload();\nHistogram.decodeFromCompressedByteBuffer(BUFFER.clear(), 0);"));
        String jar = TWICE.libraries().get(0).installedJars().get(0).toString();
        recorder.start(List.of(Jdk.CURRENT.tool("javac"), "-cp", jar, "-d", "classes", "DecodeTwice.java"))
                .succeed();
        Child child = recorder.start(recorder.nativescope(
                List.of("run", "--baseline", FIRST_BASELINE.toString(), "--"),
                List.of(Jdk.CURRENT.tool("java"), "-cp", jar + ":classes", "DecodeTwice")));

        assertThat(child.finish()).isEqualTo(1);
        assertThat(child.out()).contains("1 new warning, 2 known.");
    }

    @Test
    void aLibrarysOwnTestsAreTheApplication() throws IOException {
        Files.writeString(folder.resolve("OwnTest.java"), """
                package org.rocksdb;
                class OwnTest {
                    public static void main(String[] args) {
                        RocksDB.loadLibrary();
                        new WriteBatch();
                        new WriteBatch();
                    }
                }""");
        String jar =
                fromCentral("rocksdbjni-11.8.1-linux64").installedJars().get(0).toString();
        recorder.start(List.of(Jdk.CURRENT.tool("javac"), "-cp", jar, "-d", "classes", "OwnTest.java"))
                .succeed();
        Child child = recorder.start(recorder.nativescope(
                List.of("run", "--"),
                List.of(Jdk.CURRENT.tool("java"), "-cp", jar + ":classes", "org.rocksdb.OwnTest")));

        assertThat(child.finish()).isEqualTo(1);
        assertThat(child.out())
                .contains("2 warnings", "at org.rocksdb.OwnTest.main(OwnTest.java:5)", "(OwnTest.java:6)");
    }

    @Test
    void manyFindingsOpenWithASummaryAndSayHowToSeeTheRest() throws IOException {
        Files.writeString(
                folder.resolve("Many.java"),
                "class Many { public static void main(String[] args) {\n"
                        + "new java.util.zip.Inflater();\n".repeat(500) + "}}");
        Child child = recorder.start(recorder.nativescope(
                List.of("run", "--out", "out", "--"), List.of(Jdk.CURRENT.tool("java"), "Many.java")));

        assertThat(child.finish()).isEqualTo(1);
        assertThat(child.out())
                .contains("WARNING handle-leak zip.inflater new Inflater: 500 in 500 findings", "add --all");
        assertThat(child.out().lines()).hasSizeLessThan(300);
        assertThat(Cli.run("report", "--all", folder.resolve("out"))
                        .out()
                        .lines()
                        .filter(line -> line.startsWith("WARNING")))
                .hasSize(500);
    }
}
