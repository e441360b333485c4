package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LocalReferencesIT extends EndToEnd {
    private final Program program = Program.of("resources/Locals");

    static Stream<Object[]> jdksAndModes() {
        return Jdk.installed().stream()
                .flatMap(jdk -> Stream.of("check", "production").map(mode -> new Object[] {jdk, mode}));
    }

    @ParameterizedTest
    @MethodSource("jdksAndModes")
    void aPileInOneCallIsNamedWithItsCFunction(Jdk jdk, String mode) {
        Outcome outcome = recorder.on(jdk).options("mode=" + mode).run(program, "leak");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "local-ref-leak jni.local-ref 20011 at many", "local-ref-leak jni.local-ref 2003 at heavy",
                        "local-ref-leak jni.local-ref 10007 at frames",
                                "local-ref-leak jni.local-ref 70003 at elements");
        assertThat(outcome.text()).contains("make_arrays", "piled up until the native call returned");
    }

    @OnEachJdk
    void deletingFramingAskingForRoomAndSmallPilesAreNoFinding() {
        assertThat(recorder.run(program, "correct").faults()).isEmpty();
    }

    @OnEachJdk
    void anAttachedThreadHasItsCFunctionForASite() {
        Outcome outcome = recorder.run(program, "attached");

        assertThat(outcome.warnings()).containsExactly("local-ref-leak jni.local-ref 3001 at libLocals.so");
        assertThat(outcome.text()).contains("make_arrays");
    }

    @OnEachJdk
    void threadsThatEndWhileAttachedAreCounted() {
        Outcome outcome = recorder.run(program, "undetached");

        assertThat(outcome.warnings()).containsExactly("handle-leak jni.attached-thread 23 at libLocals.so");
        assertThat(outcome.text()).contains("ended while attached");
    }

    @Test
    void aHeapThatTheyFillIsNotBlamedOnTheJavaSide() {
        Child child = recorder.flags("-Xmx64m").options("mode=production").start(program, "fill heap");
        assertThat(child.finish()).isOne();

        Outcome outcome = recorder.report(program, child);
        assertThat(outcome.warnings()).singleElement().asString().matches("local-ref-leak jni.local-ref \\d+ at full");
        assertThat(outcome.text()).doesNotContain("Java side");
    }

    @Test
    void aCallThatNeverReturnsIsNamedWhileItRuns() {
        Child child = recorder.options("mode=production,period=1s").start(program, "for ever");

        assertThat(awaitWarning(program, child).warnings())
                .singleElement()
                .asString()
                .matches("local-ref-leak jni.local-ref \\d+ at for ever");
    }

    @ParameterizedTest
    @CsvSource({"4.1.0,1", "4.1.1,0"})
    void javetOnceKeptTheArgumentsOfCallbacks(String release, int leaks) {
        Outcome outcome = recorder.run(Program.of("resources/Engine", AllocatorsIT.javet(release)), "call back");

        assertThat(outcome.warnings())
                .hasSize(leaks)
                .allMatch(warning -> warning.matches("local-ref-leak jni.local-ref 9\\d+ at script"));
    }
}
