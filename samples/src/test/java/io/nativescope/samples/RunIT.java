package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunIT extends EndToEnd {
    private static final Program LEAK = Program.of("hdf5/AppendLeak", HDF5_1_10);
    private static final Program FIXED = Program.of("hdf5/AppendFixed", HDF5_1_10);

    private Child run(String out, List<String> command) {
        return recorder.start(recorder.nativescope(List.of("run", "--out", out, "--"), command));
    }

    @OnEachJdk
    void reportsAfterTheProgramsOwnOutputAndExitsWithOne() {
        Child child = run("it's \"odd\", a=b", LEAK.command(recorder.jdk(), List.of(), "41"));

        assertThat(child.finish()).isEqualTo(1);
        assertThat(child.out())
                .startsWith("HDF5 counts 2")
                .contains(
                        "41 HDF5 dataspaces were never closed",
                        "at AppendLeak.length(AppendLeak.java:",
                        "Watched: HDF5");
        assertThat(child.out().lines()).allMatch(line -> line.length() <= 100);
    }

    @OnEachJdk
    void aProgramThatIsRunFromItsSourceIsNoBuildTool() throws IOException {
        Files.writeString(
                folder.resolve("One.java"),
                "class One { public static void main(String[] a) { new java.util.zip.Inflater(); } }");
        Child child = run("out", List.of(recorder.jdk().tool("java"), "One.java"));

        assertThat(child.finish()).isEqualTo(1);
        assertThat(child.out()).contains("1 Inflater was never closed", "at One.main(One.java:1)", "1 warning");
    }

    @Test
    void anEarlierRunInTheSameFolderDoesNotCount() {
        run("out", LEAK.command(Jdk.CURRENT, List.of(), "5")).finish();

        assertThat(run("out", FIXED.command(Jdk.CURRENT, List.of(), "5"))
                        .succeed()
                        .out())
                .contains("No warnings.");
    }

    @Test
    void norDoesARunThatGoesOnBesideIt() throws IOException {
        List<String> waiting = new ArrayList<>(List.of("sh", "-c", "echo begun; read line; exec \"$@\"", "sh"));
        waiting.addAll(FIXED.command(Jdk.CURRENT, List.of(), "5"));
        Child clean = run("out", waiting).await("begun");

        assertThat(run("out", LEAK.command(Jdk.CURRENT, List.of(), "5")).finish())
                .isEqualTo(1);
        clean.process().getOutputStream().close();

        assertThat(clean.succeed().out()).contains("No warnings.");
    }

    @Test
    void aLibraryThatCouldNotBeWovenIsNotClean() throws IOException {
        Files.writeString(folder.resolve("Odd.java"), """
                class Odd extends ClassLoader {
                    public static void main(String[] args) {
                        try {
                            new Odd().defineClass("hdf.hdf5lib.H5", new byte[9], 0, 9);
                        } catch (ClassFormatError expected) {}
                    }
                }""");
        Child child = run("out", List.of(Jdk.CURRENT.tool("java"), "Odd.java"));

        assertThat(child.finish()).isEqualTo(2);
        assertThat(child.out()).contains("cannot weave hdf.hdf5lib.H5").doesNotContain("No warnings.");
    }

    @Test
    void passesOnTheCommandsFailure() {
        assertThat(run("out", List.of("sh", "-c", "exit 7")).finish()).isEqualTo(7);
    }

    @Test
    void keepsTheUsersToolOptionsAndPassesOnStandardInput() throws IOException {
        Child child = recorder.start(
                recorder.nativescope(List.of("run", "--", "sh", "-c", "cat; echo $JAVA_TOOL_OPTIONS"), List.of()),
                Map.of("JAVA_TOOL_OPTIONS", "-Dmine=1"));
        try (OutputStream in = child.process().getOutputStream()) {
            in.write("typed ".getBytes(UTF_8));
        }
        child.finish();

        assertThat(child.out()).startsWith("typed -javaagent:").endsWith(" -Dmine=1\n");
    }

    @ParameterizedTest
    @CsvSource({"TERM, 143", "INT, 130", "HUP, 129"})
    void passesOnASignalAndStillReports(String signal, int status) {
        // Apart from any terminal, and with the signals that a shell ignores for a job in the background.
        List<String> command = new ArrayList<>(List.of("setsid", "env", "--default-signal"));
        command.addAll(recorder.nativescope(
                List.of("run", "--"), Program.of("hdf5/Server", HDF5_1_10).command(Jdk.CURRENT, List.of(), "100")));
        Child child = recorder.start(command).await("serving");

        recorder.start(List.of(
                        "sh", "-c", "kill -s " + signal + ' ' + child.process().pid()))
                .succeed();
        assertThat(child.finish()).isEqualTo(status);
        assertThat(child.out().replaceAll("\\s+", " ")).contains("it was stopped by SIG" + signal);
    }

    @Test
    void aCommandThatStartsNoJvmIsNotClean() {
        Child child = run("out", List.of("true"));

        assertThat(child.finish()).isEqualTo(2);
        assertThat(child.err()).contains("nothing was recorded");
    }

    @Test
    void aMissingCommandGetsOneLine() {
        Child child = run("out", List.of("no-such-command"));

        assertThat(child.finish()).isEqualTo(2);
        assertThat(child.err().lines()).singleElement().asString().contains("no-such-command");
    }

    @Test
    void wrongUsageExitsWithTwoAndHelpHasExamples() {
        assertThat(Cli.run("report").status()).isEqualTo(2);
        assertThat(Cli.run().err()).contains("Examples:", "nativescope run --");
        assertThat(Cli.run("report", "--help").out()).contains("Examples:", "nativescope report");
    }
}
