package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A Windows JDK under Wine. scripts/test-matrix runs it. */
class OnWindows extends EndToEnd {
    private static final Path PREFIX = Path.of("target/wine").toAbsolutePath();
    private static final Path JDK =
            Path.of("target/tools/windows-jdk/Library/lib/jvm").toAbsolutePath();
    private static final Duration PATIENCE = Duration.ofMinutes(8);
    private static final Map<String, String> WINE = Map.of(
            "WINEPREFIX",
            PREFIX.toString(),
            "WINEDEBUG",
            "-all",
            "WINEDLLOVERRIDES",
            "mscoree,mshtml=",
            "JAVA_HOME",
            inWine(JDK));

    private static String inWine(Path path) {
        return "Z:" + path.toString().replace('/', '\\');
    }

    @BeforeAll
    static void setUpWine() {
        assertThat(Child.start(PREFIX.getParent(), List.of("wine", "wineboot", "--init"), WINE)
                        .finish(PATIENCE))
                .isZero();
    }

    @AfterAll
    static void stopWine() {
        Child.start(PREFIX.getParent(), List.of("wineserver", "--kill"), WINE).finish();
    }

    /** Runs a batch file of one line, as a user would type it. */
    private Child type(String line) throws IOException {
        Files.writeString(folder.resolve("typed.cmd"), "@" + line + "\r\n");
        return recorder.start(List.of("wine", "cmd", "/c", "typed.cmd"), WINE);
    }

    @Test
    void theLauncherRunsAScriptFromFoldersWithSpacesAndTheJniFaultsAreFound() throws IOException {
        Program program = Program.of("platforms/Portable");
        program.crossCompile("x86_64-windows-gnu", folder, "Portable.dll");
        Files.createDirectory(folder.resolve("my tools"));
        recorder.start(List.of(
                        "tar",
                        "-xzf",
                        Path.of("cli/target/nativescope-" + System.getProperty("version") + ".tar.gz")
                                .toAbsolutePath()
                                .toString(),
                        "--strip-components=1",
                        "-C",
                        "my tools"))
                .succeed();
        Files.writeString(
                folder.resolve("build.cmd"),
                "@\"%JAVA_HOME%\\bin\\java\" -Xlog:disable -Djava.library.path=. -cp " + inWine(program.classes())
                        + " Portable\r\n");

        Child run = type("call \"my tools\\bin\\nativescope.cmd\" run --out \"my recordings\" -- build");

        assertThat(run.finish(PATIENCE)).as(run.out() + run.err()).isEqualTo(1);
        assertThat(run.out())
                .contains("0 wrong values", "by Java_Portable_fill in Portable.dll", "at Portable.main(Portable.java:")
                .containsPattern("Resident +\\d+ MB");
        assertThat(Outcome.of(program, run, folder.resolve("my recordings")).warnings())
                .containsExactlyInAnyOrder(
                        "array-overrun jni.critical 600 at overrun", "pin-leak jni.array-elements 600 at pin");
    }

    @Test
    void theJUnitExtensionFailsTheTestThatLeaked() throws IOException {
        String jars = Stream.of(Library.fromCentral("junit-6"), Library.JUNIT_EXTENSION)
                .map(library -> inWine(library.jars().get(0)))
                .collect(Collectors.joining(";"));
        Path project = Path.of("samples/src/test/guarded-project").toAbsolutePath();
        Files.copy(project.resolve("accepted.txt"), folder.resolve("accepted.txt"));

        Child tests = type("\"%JAVA_HOME%\\bin\\javac\" -d . -cp \"" + jars + "\" "
                + inWine(project.resolve("src/test/java/example/GuardedTest.java"))
                + " && \"%JAVA_HOME%\\bin\\java\" -cp \".;" + jars
                + "\" org.junit.platform.console.ConsoleLauncher execute -c example.GuardedTest");

        assertThat(tests.finish(PATIENCE)).as(tests.out() + tests.err()).isEqualTo(1);
        assertThat(tests.out())
                .as(tests.err())
                .contains("1 Deflater was never closed", " 4 tests successful", " 1 tests failed");
    }
}
