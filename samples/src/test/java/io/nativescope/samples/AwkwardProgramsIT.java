package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is still found and recorded in the programs that {@link HarmlessIT} shows to be unharmed. */
class AwkwardProgramsIT extends EndToEnd {
    private static final Program LEAK = Program.of("hdf5/AppendLeak", Library.HDF5_1_10);

    @OnEachJdk
    void aStaleReferenceIsNamed() {
        Outcome outcome = recorder.flags("-Xmx32m", "-XX:+UseSerialGC").run(Program.of("harm/Stale"));

        assertThat(outcome.warnings())
                .contains("pin-mismatch jni.array-elements 1 at elements", "pin-mismatch jni.critical 9 at critical");
        // Three of the nine name a slot in a dead frame, which may by chance hold the string, another object or
        // neither.
        assertThat(outcome.warnings().stream()
                        .filter(warning -> warning.matches("pin-mismatch jni.string-chars . at chars"))
                        .mapToInt(warning -> Integer.parseInt(warning.split(" ")[2]))
                        .sum())
                .isBetween(6, 9);
        assertThat(outcome.text()).contains("named a reference that was no longer valid");
    }

    @Test
    void guardsAreSampledAtABusySiteAndStillCatchARareOverrunAtAnother() {
        Outcome outcome = recorder.run(Program.of("harm/Peek"), "overrun");

        assertThat(outcome.warnings()).contains("array-overrun jni.critical 1 at overrun");
        assertThat(outcome.text()).containsPattern("Partly watched: array guards: .* 29\\d{4} gets .* Java_Peek_swap");
    }

    @OnEachJdk
    void nativesThatJnaBindsAreWatched() {
        recorder.options("probe=" + HarmlessIT.PROBE);

        assertThat(recorder.run(Program.of("harm/Reflected", HarmlessIT.JNA), "leak")
                        .warnings())
                .contains("handle-leak awkward.id 1 at leak");
    }

    @Test
    void aLedgerThatASmallHeapHoldsDownStillHasTheTotalAndTheLine() {
        Outcome outcome = recorder.flags("-Xmx64m", "-XX:+UseSerialGC")
                .options("mode=production,max-memory=32m,probe=" + HarmlessIT.PROBE)
                .run(Program.of("harm/TightHeap"));

        assertThat(outcome.total("awkward.id", "live")).isEqualTo(1_000_000);
        assertThat(outcome.text()).contains("the ledger filled");
        assertThat(outcome.warnings()).anyMatch(warning -> warning.endsWith(" at leak"));
    }

    @OnEachJdk
    void nothingOfTheApplicationsRunsOnceAHaltIsBeingRecorded() {
        Program halting = Program.of("harm/Halting");
        Child child = recorder.start(halting);
        assertThat(child.finish()).isEqualTo(3);
        Outcome outcome = recorder.report(halting, child);
        assertThat(outcome.recording().get("ending").getAsString()).isEqualTo("halt");
        assertThat(outcome.warnings()).contains("handle-leak zip.inflater 1 at open");

        Path merged = folder.resolve("merged");
        assertThat(merged.toFile().mkdir()).isTrue();
        assertThat(Cli.run("merge", "-o", merged.resolve("all.jfr"), recorder.out())
                        .status())
                .isZero();
        Outcome whole = Outcome.of(halting, child, merged);
        Instant end = whole.events("nativescope.Snapshot").get(0).getStartTime();
        assertThat(whole.events("Tick"))
                .isNotEmpty()
                .noneMatch(tick -> tick.getStartTime().isAfter(end));
    }

    @OnEachJdk
    void whatAHookClosesIsNoLeakWhileItsWorkerUsesJfr() {
        assertThat(recorder.run(Program.of("harm/ShutdownHooks")).faults()).isEmpty();
    }

    @OnEachJdk
    void aDeletedFolderIsMadeAgainWhileTheJvmRuns() {
        Child child = recorder.options("period=200ms")
                .start(LeakingServer.SERVER, "100")
                .await("serving");
        recorder.start(List.of("rm", "-r", recorder.out().toString())).succeed();
        eventually().until(() -> Cli.run("report", recorder.out()).status() == 1);
        child.process().destroy();
        child.finish();

        assertThat(recorder.report(LeakingServer.SERVER, child).text())
                .contains("HDF5 dataspaces are piling up", "its folder was deleted");
        assertThat(child.out()).isEqualTo("serving\n");
    }

    @OnEachJdk
    void aLibraryThatUsesTheApiCanBeUndeployedWithoutTheAgent() {
        assertThat(recorder.startWithoutAgent(Program.of("api/Undeployed", Library.API))
                        .succeed()
                        .out()
                        .lines())
                .containsExactly("never recorded: true", "still recording: true");
    }

    @Test
    void aJvmWithoutJfrRunsAndIsNotWoven() {
        Child child = recorder.flags("--limit-modules", "java.instrument,java.logging")
                .flags("-Xlog:class+load:file=loaded.log")
                .start(LEAK, "3")
                .succeed();

        assertThat(child.err()).isEqualTo("nativescope: not watching this JVM: it has no flight recorder\n");
        assertThat(folder.resolve("loaded.log"))
                .content()
                .contains("hdf.hdf5lib.H5 ")
                .doesNotContain("Hooks ");
    }
}
