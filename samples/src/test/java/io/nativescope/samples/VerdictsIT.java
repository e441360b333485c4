package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Check mode passes no leak, fails no correct program, and says so when it cannot tell. */
class VerdictsIT extends EndToEnd {
    private static final Program VERDICTS = Program.of("memory/Verdicts");

    @Test
    void aFunctionThatLeaksForEachOfManyCallersIsOneThingToRead() {
        Outcome outcome = recorder.run(VERDICTS, "callers");

        assertThat(outcome.warnings())
                .containsOnly(
                        "native-memory-leak malloc 1 at encoded", "global-ref-leak jni.global-ref 10 at referenced")
                .hasSize(30);
        assertThat(outcome.findings())
                .extracting(finding -> finding.get("fingerprint"))
                .doesNotHaveDuplicates();
        assertThat(outcome.text()).contains("2 warnings", "1 from Verdicts.main(", "14 from Verdicts.descend(");
        for (String format : List.of("text", "markdown", "html", "sarif")) {
            assertThat(Cli.run("report", "--format", format, outcome.recordings())
                            .out())
                    .as(format)
                    .contains("15 native memory blocks were never freed")
                    .doesNotContain("1 native memory block was");
        }
        assertThat(Cli.run("report", "--format", "junit", outcome.recordings()).out())
                .contains("failures=\"2\"");
    }

    @Test
    void aPointerInEpollOrJustPastItsBlockKeepsIt() {
        assertThat(recorder.run(VERDICTS, "hidden").faults()).isEmpty();
    }

    @Test
    void aPointerInAParkedVirtualThreadKeepsItsBlock() {
        assertThat(recorder.on(Jdk.newest())
                        .run(Program.of("jdk25/ParkedOwners"))
                        .faults())
                .isEmpty();
    }

    @Test
    void moreLostBlocksThanTheTableHoldsStillFailAtTheirLine() {
        Outcome outcome = recorder.options("max-memory=1m").run(VERDICTS, "many");

        assertThat(outcome.watched()).contains("blocks dropped");
        assertThat(outcome.warnings()).singleElement().asString().matches("native-memory-leak malloc \\d+ at many");
    }

    @OnEachJdk
    void aHaltIsAnEndLikeAnyOther() {
        Outcome outcome =
                recorder.report(VERDICTS, recorder.start(VERDICTS, "halt").succeed());

        assertThat(outcome.warnings())
                .containsExactly(
                        "native-memory-leak malloc 100 at before the end", "handle-leak zip.inflater 1 at left open");
    }

    @Test
    void anExitFromNativeCodeCannotBeJudged() {
        recorder.start(VERDICTS, "exit").succeed();
        Cli report = Cli.run("report", recorder.out());

        assertThat(report.status()).isEqualTo(2);
        assertThat(report.err()).contains("native exit()");
    }

    @Test
    void whatACleanerCouldFreeIsJudgedAfterItHasHadItsChance() {
        recorder.options("period=500ms").flags("-Xmn200m");
        Child dropping = recorder.start(VERDICTS, "dropped");
        Path dropped = recorder.out();

        assertThat(recorder.run(VERDICTS, "kept").warnings())
                .containsExactly("native-memory-leak malloc 240 at pixels");
        assertThat(Outcome.of(VERDICTS, dropping.succeed(), dropped).faults()).isEmpty();
    }
}
