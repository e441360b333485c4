package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrashIT extends EndToEnd {
    private static final Program CRASHING = Program.of("misuse/Crashing");
    private static final String SECRET = "hunter2-do-not-print";

    private Outcome crash(String how) {
        Child child = recorder.start(CRASHING, how);
        assertThat(child.finish()).isNotZero();
        return recorder.report(CRASHING, child);
    }

    @OnEachJdk
    void aSegfaultInTheFirstSecondIsReportedAtItsLineWhereverTheLogWent() throws IOException {
        Path elsewhere = Files.createDirectory(folder.resolve("logs"));
        recorder.options("mode=production")
                .flags("-XX:ErrorFile=" + elsewhere + "/died-%p.txt", "-Dpassword=" + SECRET);
        Outcome outcome = crash("segfault");

        assertThat(outcome.warnings()).containsExactly("native-crash jvm.crash 1 at segfault");
        assertThat(outcome.text())
                .contains(
                        "The JVM crashed with SIGSEGV", "in Java_Crashing_read (libCrashing.so)", "on thread \"main\"");

        Path log = elsewhere.resolve("died-" + outcome.child().process().pid() + ".txt");
        assertThat(log).content(StandardCharsets.ISO_8859_1).contains(SECRET);
        assertThat(Outcome.of(CRASHING, outcome.child(), log).warnings()).isEqualTo(outcome.warnings());
        for (String format : List.of("text", "json", "sarif", "junit", "markdown", "html")) {
            assertThat(Cli.run("report", "--format", format, log).out())
                    .contains("Crashing.java")
                    .doesNotContain(SECRET, "PATH=");
        }
        assertThat(Cli.run("report", outcome.recordings(), log).out()).contains("The JVM crashed", "1 warning");
    }

    @OnEachJdk
    void glibcsAbortWithItsArenaLockedStillGetsTheJavaStack() {
        recorder.options("mode=production");
        Outcome outcome = crash("corrupt");

        assertThat(outcome.child().finish()).isEqualTo(134);
        assertThat(outcome.warnings()).containsExactly("native-crash jvm.crash 1 at corrupt");
        assertThat(outcome.text())
                .contains(
                        "SIGABRT",
                        "in Java_Crashing_corrupt",
                        outcome.child().err().strip());
    }

    @Test
    void anAbortOnASmallAlternateStackBesideBusyThreadsIsReportedAtItsLine() {
        Program aborts = Program.of("harm/Aborts");
        Child child = recorder.options("mode=production").start(aborts, "tight");

        assertThat(child.finish()).isEqualTo(134);
        assertThat(recorder.report(aborts, child).warnings()).containsExactly("native-crash jvm.crash 1 at abort");
    }

    @Test
    void aCrashInsideTheAgentSaysSoAndBlamesNoLine() {
        Outcome outcome = crash("agent");

        assertThat(outcome.warnings()).containsExactly("native-crash jvm.crash 1 at nowhere");
        assertThat(outcome.related(outcome.warnings().get(0))).containsExactly("the call under way at agent");
        assertThat(outcome.text()).contains("crashed with SIGSEGV inside nativescope's agent", "libnativescope");
    }

    @Test
    void aSecondFreeIsOnDiskBeforeItAbortsAndExplainsTheCrash() {
        Outcome outcome = crash("twice");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-misuse malloc 1 at freed again", "native-crash jvm.crash 1 at freed again");
        assertThat(outcome.related("handle-misuse malloc 1 at freed again"))
                .containsExactly("first freed at freed", "allocated at allocated");
        assertThat(outcome.related("native-crash jvm.crash 1 at freed again").get(0))
                .startsWith("the cause (handle-misuse)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "production"})
    void byDefaultAUseAfterCloseInRocksDbIsReportedAndThenCrashes(String mode) {
        Program program = Program.of("misuse/RocksCrash", Library.fromCentral("rocksdbjni-11.8.1-linux64"));
        // glibc overwrites the freed iterator, so that the crash does not depend on what lay there.
        Child child = recorder.launcher(List.of("env", "MALLOC_PERTURB_=165"))
                .options("mode=" + mode)
                .start(program);

        assertThat(child.finish()).isNotZero();
        Outcome outcome = recorder.report(program, child);
        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "use-after-close rocksdb.iterator 1 at used", "native-crash jvm.crash 1 at used");
        assertThat(outcome.related("use-after-close rocksdb.iterator 1 at used"))
                .containsExactly("closed by thread \"main\" at closed", "opened by thread \"main\" at opened");
        assertThat(outcome.related("native-crash jvm.crash 1 at used").get(0))
                .startsWith("the cause (use-after-close)");
    }

    @OnEachJdk
    void aFreeOfADirectBuffersMemoryIsFoundBeforeItsCleanerRuns() {
        Outcome outcome = recorder.run(CRASHING, "buffer");

        assertThat(outcome.misuses()).containsExactly("handle-misuse malloc 1 at freed by hand");
        assertThat(outcome.related(outcome.misuses().get(0))).containsExactly("allocated at buffer");
    }

    @OnEachJdk
    void recycledAndEmptyBlocksAndCleanedBuffersAreNoWrongFreesAndAGoodEndLeavesNoNote() {
        Outcome outcome = recorder.run(CRASHING, "correctly");

        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.recordings().toFile().list()).hasSize(1);
    }

    @Test
    void aCrashThatLeavesNoLogIsStillAWarningUnderRun() {
        Child run = recorder.start(recorder.nativescope(
                List.of("run", "--"),
                CRASHING.command(Jdk.CURRENT, List.of("-XX:+SuppressFatalErrorMessage"), "segfault")));

        assertThat(run.finish()).isEqualTo(134);
        assertThat(run.out()).contains("native-crash", "it left no crash log").doesNotContain("No warnings");
    }
}
