package io.nativescope.gate;

import static io.nativescope.gate.SuppressionsTest.leak;
import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Fingerprints;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.files.BadInput;
import io.nativescope.files.Suppressions;
import java.util.Comparator;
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
                .judge(new Report(List.of(), List.of(findings), Window.ALL, 0), List.of(), List.of());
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

        assertThat(verdict.summary()).isEqualTo("1 new warning, 1 fixed.");
        assertThat(verdict.fixed()).extracting(Baseline.Entry::summary).containsExactly("B");
    }

    private static Finding at(int line, int place, int lines, long count, long megabytes) {
        Stack stack = Stack.of(
                List.of(Frames.parse("lib.Lib.open(Native Method)"), Frames.parse("App.run(App.java:" + line + ')')));
        return leak(
                new Fingerprints.Match("p" + place, "calls", lines), stack, Severity.WARNING, count, megabytes << 20);
    }

    private static List<Standing> standings(String saved, Finding... findings) throws BadInput {
        return new Gate(
                        Baseline.parse("b.json", "{'schema': 1, 'fingerprintVersion': 2, 'findings': [" + saved + "]}"),
                        Suppressions.NONE,
                        Gate.FailOn.WARNING)
                        .judge(new Report(List.of(), List.of(findings), Window.ALL, 0), List.of(), List.of())
                        .findings()
                        .stream()
                        .sorted(Comparator.comparing(judged -> judged.finding().fingerprint()))
                        .map(Verdict.Judged::standing)
                        .toList();
    }

    private static String saved(int line, int place, int lines, long count) {
        return ("{'fingerprint': 'p%d', 'match': {'name': 'p%1$d', 'calls': 'calls', 'lines': %d}, 'severity': 'warning', 'count': %d,"
                        + " 'site': {'line': %d}, 'details': {'bytes': 2000000}}")
                .formatted(place, lines, count, line);
    }

    @Test
    void aCallThatIsAddedAboveKnownLeaksFailsOnlyIfItLeaksToo() throws BadInput {
        String two = saved(10, 0, 2, 5) + ',' + saved(20, 1, 2, 500);

        assertThat(standings(two, at(11, 1, 3, 5, 2), at(21, 2, 3, 500, 2)))
                .containsExactly(Standing.KNOWN, Standing.KNOWN);
        assertThat(standings(two, at(5, 0, 3, 7, 2), at(11, 1, 3, 5, 2), at(21, 2, 3, 500, 2)))
                .containsExactly(Standing.NEW, Standing.KNOWN, Standing.KNOWN);
    }

    @Test
    void aLeakThatMovesToAnotherOfTheSameCallsIsNew() throws BadInput {
        assertThat(standings(saved(10, 0, 2, 5), at(20, 1, 2, 5, 2))).containsExactly(Standing.NEW);
    }

    @ParameterizedTest
    @CsvSource({"9, KNOWN", "94, GROWN"})
    void aKnownLeakMayNotHoldFarMore(long megabytes, Standing standing) throws BadInput {
        assertThat(standings(saved(10, 0, 1, 5), at(10, 0, 1, 5, megabytes))).containsExactly(standing);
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
