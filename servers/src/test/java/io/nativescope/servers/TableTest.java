package io.nativescope.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TableTest {
    private final Result result = new Result("spark");

    private static Optional<Duration> seconds(long seconds) {
        return Optional.of(Duration.ofSeconds(seconds));
    }

    @Test
    void passesAtTheTargetsAndSkipsPhasesThatDidNotRun() {
        result.leak = Optional.of(new Result.Leak(seconds(120), seconds(900)));

        assertThat(Table.of(List.of(result))).contains("| spark | - | - | 120 s | 900 s | yes");
        assertThat(result.exitStatus()).isZero();
    }

    @Test
    void failsALateLineAndAMissingWarning() {
        result.leak = Optional.of(new Result.Leak(seconds(121), Optional.empty()));

        assertThat(Table.of(List.of(result))).contains("| **121 s** | **not seen** |");
        assertThat(result.exitStatus()).isEqualTo(1);
    }

    @Test
    void failsAndListsAWarningWhileHealthy() {
        result.healthyWarnings = Optional.of(List.of("heap-growth"));

        assertThat(Table.of(List.of(result))).contains("| **1** |", "- spark, while healthy: heap-growth");
        assertThat(result.exitStatus()).isEqualTo(1);
    }

    @Test
    void tellsHarmFromTrouble() {
        result.harms.add("it no longer answers");
        assertThat(result.exitStatus()).isEqualTo(1);

        result.trouble = Optional.of("nothing was recorded");
        assertThat(result.exitStatus()).isEqualTo(2);
    }
}
