package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JniRulesIT extends EndToEnd {
    private static final String[] HARMFUL = {
        "pending",
        "lent",
        "kept env",
        "stale",
        "local twice",
        "global twice",
        "weak twice",
        "deleted",
        "field",
        "static field",
        "array"
    };
    private static final String[] TOLERATED = {"reads", "same size", "unused class"};

    private final Program program = Program.of("jni/Breaches");

    private static String[] at(String... marks) {
        return Stream.of(marks).map(mark -> "jni-misuse jni.call 1 at " + mark).toArray(String[]::new);
    }

    @OnEachJdk
    void eachBreachIsAWarningAtItsCall() {
        Outcome outcome = recorder.run(program, HARMFUL);

        assertThat(outcome.warnings()).containsExactlyInAnyOrder(at(HARMFUL));
        assertThat(outcome.text())
                .contains(
                        "NewIntArray on a thread that is not attached",
                        "GetLongField on a field of type int",
                        "GetByteArrayRegion on an array of type int[]",
                        "(*env)->NewIntArray(env, 1); // goes on");
    }

    @OnEachJdk
    void whatHotSpotToleratesIsInfo() {
        Outcome outcome = recorder.run(program, TOLERATED);

        assertThat(outcome.child().out()).contains("42");
        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.infos()).containsExactlyInAnyOrder(at(TOLERATED));
    }

    @OnEachJdk
    void codeThatKeepsTheRulesHasNoFinding() {
        assertThat(recorder.run(program, "keep", "churn").faults()).isEmpty();
    }

    @Test
    void productionModeLetsAThreadUseAnothersEnv() {
        assertThat(recorder.options("mode=production").run(program, "lent").findings())
                .isEmpty();
    }

    /** It is the independent judge of the program's breaches, and docs/jni.md compares with these results. */
    @Test
    void theJvmsOwnCheckEndsTheProgramAtMostOfThem() {
        recorder.flags("-Xcheck:jni");
        Map<String, List<String>> byResult = Stream.of(HARMFUL, TOLERATED)
                .flatMap(Stream::of)
                .collect(Collectors.groupingBy(name -> {
                    Child child = recorder.startWithoutAgent(program, name);
                    return child.finish() != 0
                            ? "ends"
                            : child.out().contains("WARNING in native method") ? "warns" : "silent";
                }));

        assertThat(byResult).containsOnlyKeys("ends", "warns").containsEntry("warns", List.of("pending", "reads"));
    }
}
