package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DescriptorsIT extends EndToEnd {
    private final Program program = Program.of("resources/Descriptors");

    @OnEachJdk
    void eachWayToOpenOneIsNamedAtItsLine() {
        Outcome outcome = recorder.run(program, "keep");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak os.file 211 at file",
                        "handle-leak os.file 422 at directory",
                        "handle-leak os.socket 211 at socket",
                        "handle-leak os.selector 211 at selector",
                        "handle-leak os.pipe 422 at pipe",
                        "handle-leak os.file 211 at stream",
                        "handle-leak os.file 211 at pointer");
        assertThat(outcome.text()).contains("Java_Descriptors_openStream");
        long counted = Stream.of("os.file", "os.socket", "os.selector", "os.pipe", "os.descriptor")
                .mapToLong(kind -> outcome.total(kind, "live"))
                .sum();
        assertThat(counted)
                .isCloseTo(Long.parseLong(outcome.child().out().strip().substring("open ".length())), within(5L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "few"})
    void whatIsClosedAndAFewThatAreLeftAreNoFinding(String how) {
        assertThat(recorder.run(program, how).faults()).isEmpty();
    }

    @OnEachJdk
    void hundredsThatAreLeftToTheCleanerAreAWarning() {
        Outcome outcome = recorder.run(program, "drop");

        assertThat(outcome.warnings()).containsExactly("handle-leak os.file 223 at dropped");
        assertThat(outcome.text()).contains("freed late by a cleaner");
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "production"})
    void aProgramThatDiesOfTooManyIsNotClean(String mode) {
        Child child = withLimit(150).options("mode=" + mode).start(program, "exhaust");
        assertThat(child.finish()).isOne();

        assertThat(recorder.report(program, child).warnings())
                .anyMatch(warning -> warning.matches("handle-leak os.file 1[34]\\d at exhausted"))
                .contains("out-of-memory process.descriptors 1 at exhausted")
                .hasSize(2);
    }

    @Test
    void oneThatRecoversGetsOnlyInfo() {
        Outcome outcome = withLimit(150).run(program, "recover");

        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.text()).contains("ran out of file descriptors");
    }

    @Test
    void aServicesSlowLeakIsNamedBesideABusyLineWithTheTimeLeft() {
        Child child = withLimit(4000).options("mode=production,period=1s").start(program, "serve");

        Outcome outcome = awaitWarning(program, child);
        assertThat(outcome.warnings()).singleElement().asString().matches("handle-leak os.file \\d+ at slow");
        assertThat(outcome.text()).containsPattern("at this pace it reaches the limit of 4,000 open files in \\d");
    }

    private Recorder withLimit(int descriptors) {
        return recorder.launcher(List.of("prlimit", "--nofile=" + descriptors));
    }
}
