package io.nativescope.gate;

import static io.nativescope.gate.SuppressionsTest.leak;
import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.files.BadInput;
import io.nativescope.files.Suppressions;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselineTest {
    private static final String SAVED = """
            {"schema": 1, "later": [], "findings": [
              {"fingerprint": "a", "severity": "warning", "count": 100, "summary": "A"},
              {"fingerprint": "b", "severity": "warning", "count": 1, "summary": "B"},
              {"fingerprint": "c", "severity": "info", "count": 5},
            ]}""";

    private static Verdict judge(Finding... findings) throws BadInput {
        return new Gate(Baseline.parse("b.json", SAVED), Suppressions.NONE, Gate.FailOn.WARNING)
                .judge(new Report(List.of(), List.of(findings)), List.of(), List.of());
    }

    @ParameterizedTest
    @CsvSource({
        "a, 1, KNOWN",
        "a, 150, KNOWN",
        "a, 151, GROWN",
        "b, 5, KNOWN",
        "b, 6, GROWN",
        "c, 5, GROWN",
        "d, 1, NEW"
    })
    void onlyWhatIsNewOrWellPastItsCountFails(String fingerprint, long count, Standing standing) throws BadInput {
        Verdict verdict = judge(leak(fingerprint, Severity.WARNING, count));

        assertThat(verdict.findings().get(0).standing()).isEqualTo(standing);
        assertThat(verdict.fails()).isEqualTo(standing != Standing.KNOWN);
    }

    @Test
    void findingsThatShareAFingerprintCountTogether() throws BadInput {
        Verdict verdict = judge(leak("a", Severity.WARNING, 90), leak("a", Severity.WARNING, 90));

        assertThat(verdict.summary()).isEqualTo("2 new warnings, 1 fixed.");
        assertThat(verdict.fixed()).extracting(Baseline.Entry::summary).containsExactly("B");
    }

    @Test
    void damageGivesAMessageOrABaselineAndNothingElse() {
        Random random = new Random(3);
        int refused = 0;
        for (int trial = 0; trial < 3000; trial++) {
            int at = random.nextInt(SAVED.length());
            String damaged = SAVED.substring(0, at)
                    + "{}[]\":,9x ".charAt(random.nextInt(10))
                    + SAVED.substring(Math.min(SAVED.length(), at + random.nextInt(12)));
            try {
                Baseline.parse("b.json", damaged).fixed(List.of()).forEach(Object::toString);
            } catch (BadInput e) {
                assertThat(e.getMessage()).startsWith("b.json: ").doesNotContain("Exception", "\n");
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 2999);
    }
}
