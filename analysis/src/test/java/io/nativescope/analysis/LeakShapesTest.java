package io.nativescope.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Verdicts that need more than one site's curve. */
class LeakShapesTest {
    private static final int SECONDS = 40;

    private final Tape tape =
            new Tape("production", 0).site(0, "App.fill(App.java:5)").site(1, "App.refresh(App.java:9)");

    private void total(long live, long closedUnseen) {
        tape.add("HandleTotal", Map.of("kind", "lib.thing", "live", live, "closedUnseen", closedUnseen));
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "0, 1"})
    void aSiteThatGrowsAsAnotherShrinksIsACacheBeingRefreshed(int evictedEachSecond, int findings) {
        for (int second = 0; second < SECONDS; second++) {
            long filled = 500 - evictedEachSecond * second;
            tape.snapshot(filled, 10 * second);
            total(filled + 10 * second, 0);
        }

        assertThat(Tape.findings(tape)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "0, 1"})
    void afterAnAttachASiteThatGrowsAsOlderHandlesCloseIsAPool(int closedEachSecond, int findings) {
        tape.add("Jvm", Map.of("mode", "production", "attached", true));
        for (int second = 0; second < SECONDS; second++) {
            tape.snapshot(10 * second);
            total(10 * second, closedEachSecond * second);
        }

        assertThat(Tape.findings(tape)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"40, 1", "8, 0"})
    void handlesThatAreSweptAtShutdownAreALeakIfTheyPiledUpUntilThen(int secondsOfGrowth, int findings) {
        for (int second = 0; second < SECONDS; second++) {
            tape.snapshot(10 * Math.min(second, secondsOfGrowth));
        }

        assertThat(Tape.findings(tape.snapshot(0).end("exit")))
                .hasSize(findings)
                .allMatch(finding -> finding.summary().equals("390 things were closed only at the very end"));
    }

    @ParameterizedTest
    @CsvSource({"1000, 1", "0, 0"})
    void anEstimateWhoseSamplesStayAsManyIsALeakOnlyIfItsOwnSiteGoesOnOpening(int opensEachSecond, int findings) {
        for (int second = 1; second <= SECONDS; second++) {
            tape.snapshot()
                    .add(
                            "HandleSnapshot",
                            Map.of(
                                    "snapshot",
                                    second,
                                    "kind",
                                    "lib.thing",
                                    "opened",
                                    5000 + opensEachSecond * second,
                                    "live",
                                    5000 + 1000 * second,
                                    "confirmed",
                                    4000 - second,
                                    "oldestAge",
                                    Duration.ofSeconds(second)));
            total(5000 + 1000 * second, 0);
        }

        assertThat(Tape.findings(tape)).hasSize(findings).allMatch(Finding::estimated);
    }

    @Test
    void aStackThatComesAgainUnderANewIdIsOneFindingWithWhatIsLiveNow() {
        tape.site(2, "App.fill(App.java:5)").snapshot(500).snapshot();
        for (int second = 1; second <= SECONDS; second++) {
            tape.snapshot()
                    .add(
                            "HandleSnapshot",
                            Map.of(
                                    "snapshot",
                                    2 + second,
                                    "siteId",
                                    2,
                                    "kind",
                                    "lib.thing",
                                    "live",
                                    10 * second,
                                    "confirmed",
                                    10 * second));
        }

        assertThat(Tape.findings(tape)).extracting(Finding::summary).containsExactly("400 things are piling up");
    }

    @Test
    void oneCollectedHandleBesideManyInUseCountsAsOne() {
        tape.snapshot()
                .add(
                        "HandleSnapshot",
                        Map.of("snapshot", 1, "kind", "lib.thing", "live", 501, "confirmed", 501, "lost", 1));

        assertThat(Tape.findings(tape)).extracting(Finding::count).containsExactly(1L);
    }
}
