package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A correct program whose threads lose their core, or are stopped, in the middle of their critical sections. */
class BusyMachineIT extends EndToEnd {
    private static final Program BRIEF = Program.of("jni/Brief");

    private Child start(String mode) {
        return recorder.flags("-XX:+UseSerialGC")
                .options("mode=" + mode)
                .start(BRIEF)
                .await("working");
    }

    private void shell(String command, Child jvm) {
        recorder.start(List.of(
                "sh", "-c", command.replace("PID", Long.toString(jvm.process().pid()))));
    }

    private void assertHeldUpAndNoWarning(Child jvm) {
        Outcome outcome = recorder.report(BRIEF, jvm.succeed());

        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.events("nativescope.LongSections"))
                .anyMatch(sections ->
                        sections.getDuration("waitedForCore").multipliedBy(2).compareTo(sections.getDuration("longest"))
                                > 0);
        assertThat(outcome.text()).doesNotContain("holdString");
    }

    @ParameterizedTest
    @ValueSource(strings = {"production", "check"})
    void paused(String mode) {
        Child jvm = start(mode);
        shell("while kill -s STOP PID; do sleep 0.2; kill -s CONT PID; sleep 0.1; done", jvm);

        assertHeldUpAndNoWarning(jvm);
    }

    /** The main thread gets the lowest priority, on one core with a busy loop. */
    @ParameterizedTest
    @ValueSource(strings = {"production", "check"})
    void starved(String mode) {
        Child jvm = start(mode);
        shell("""
                core=$(taskset -cp $$ | sed 's/.*[ ,-]//')
                for thread in $(grep -lx java /proc/PID/task/*/comm | cut -d/ -f5); do
                  taskset -cp $core $thread; chrt --idle -p 0 $thread
                done
                exec taskset -c $core sh -c 'while kill -0 PID; do :; done'""", jvm);

        assertHeldUpAndNoWarning(jvm);
    }
}
