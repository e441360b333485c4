package io.nativescope.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Blocks go to the same judge of growth as handles do. */
class BlockShapesTest {
    private static final int SECONDS = 40;

    private final Tape tape =
            new Tape("production", 0).site(0, "App.fill(App.java:5)").site(1, "App.refresh(App.java:9)");

    /** Each megabyte is 100 blocks, of which 10 are sampled. */
    private void census(int census, int siteId, long megabytes, long oldestSeconds) {
        tape.add(
                "BlockSnapshot",
                Map.of(
                        "census",
                        census,
                        "siteId",
                        siteId,
                        "kind",
                        "malloc",
                        "library",
                        "libcache.so",
                        "bytes",
                        megabytes << 20,
                        "blocks",
                        100 * megabytes,
                        "samples",
                        10 * megabytes,
                        "oldestAge",
                        Duration.ofSeconds(oldestSeconds)));
    }

    @ParameterizedTest
    @CsvSource({"2, 0", "3, 0", "1, 1", "0, 1"})
    void aSiteThatGrowsAsAnotherOfItsLibraryShrinksAsFastIsACacheBeingRefreshed(int freedEachSecond, int findings) {
        for (int second = 1; second <= SECONDS; second++) {
            tape.snapshot();
            census(second, 0, 200 - freedEachSecond * second, second);
            census(second, 1, 2 * second, second);
        }

        assertThat(Tape.findings(tape)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "2, 0", "40, 1"})
    void aRisingEstimateIsNoLeakIfAllItsSamplesAreYoung(int longestLife, int findings) {
        for (int second = 1; second <= SECONDS; second++) {
            tape.snapshot();
            census(second, 1, second, Math.min(second, longestLife));
        }

        assertThat(Tape.findings(tape)).hasSize(findings);
    }
}
