package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files and lines of native frames. */
class DebugInfoIT extends EndToEnd {
    private static final List<String> WITH_LINES =
            List.of("inner 7", "store::Page<T>::reserve 16", "store::cache::fill 20", "Java_Lines_lose 25");
    private static final List<String> WITHOUT =
            List.of("store::Page<T>::reserve null", "store::cache::fill null", "Java_Lines_lose null");

    private final Program program = Program.of("corruption/Lines");
    private Path project;
    private Path library;

    @BeforeEach
    void copySource() throws IOException {
        project = Files.createDirectories(folder.resolve("my project/build")).getParent();
        library = folder.resolve("libLines.so");
        Files.copy(program.source().resolveSibling("Lines.c"), project.resolve("Lines.c"));
    }

    private void tool(Object... words) {
        recorder.start(Stream.of(words).map(Object::toString).toList()).succeed();
    }

    private void build(String buildId) {
        Path include = Jdk.CURRENT.home().resolve("include");
        tool(
                "gcc",
                "-O2",
                "-g",
                "-shared",
                "-fPIC",
                "-Wl,--build-id=" + buildId,
                "-I" + include,
                "-I" + include.resolve("linux"),
                project.resolve("Lines.c"),
                "-o",
                library);
    }

    private List<String> frames() {
        Cli report = Cli.run("report", "--format", "json", "--sources", project, recorder.out());
        JsonObject finding = Outcome.objects(
                        JsonParser.parseString(report.out()).getAsJsonObject(), "findings")
                .get(0);
        return Outcome.objects(finding, "nativeStack").stream()
                .map(frame -> frame.get("symbol").getAsString() + ' ' + frame.get("line"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sha1", "none"})
    void aLibraryHasItsLinesUntilItChanges(String buildId) throws IOException {
        build(buildId);
        recorder.start(program, library.toString()).succeed();

        assertThat(frames()).isEqualTo(WITH_LINES);
        assertThat(Cli.run("report", "--sources", project, recorder.out()).out())
                .contains("in inner (libLines.so) at Lines.c:7", "7 | sink = malloc(100); // inlined");

        Files.writeString(project.resolve("Lines.c"), "\n" + Files.readString(project.resolve("Lines.c")));
        build(buildId);
        assertThat(frames()).isEqualTo(WITHOUT);
    }

    @Test
    void aSeparateDebugFileIsFoundByItsLinkOrInTheProject() throws IOException {
        build("sha1");
        Path debug = folder.resolve("libLines.so.debug");
        tool("objcopy", "--only-keep-debug", library, debug);
        tool("objcopy", "--strip-all", "--add-gnu-debuglink=" + debug, library);
        recorder.start(program, library.toString()).succeed();
        assertThat(frames()).isEqualTo(WITH_LINES);

        Files.delete(library);
        assertThat(frames()).isEqualTo(WITHOUT);
        Files.move(debug, project.resolve("build/symbols.debug"));
        assertThat(frames()).isEqualTo(WITH_LINES);
    }

    @Test
    void withoutBinutilsTheReportSaysWhatIsMissing() {
        build("sha1");
        recorder.start(program, library.toString()).succeed();

        Child report = recorder.start(
                recorder.nativescope(List.of("report", recorder.out().toString()), List.of()),
                Map.of("PATH", folder.toString()));
        assertThat(report.finish()).isOne();
        assertThat(report.out()).contains("in Java_Lines_lose (libLines.so)", "install binutils");
    }
}
