package io.nativescope.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import java.util.List;
import org.junit.jupiter.api.Test;

class RulesTest {
    @Test
    void eachHasAnIdOfItsOwnThatFollowsItsClass() {
        assertThat(Rules.ALL).allSatisfy(rule -> {
            assertThat(rule.getClass().getSimpleName())
                    .isEqualToIgnoringCase(rule.id().replace("-", "") + "Rule");
            assertThat(rule.title()).isNotBlank();
            assertThat(rule.description()).endsWith(".");
        });
    }

    @Test
    void twoThresholdsNeverShareAFlag() {
        assertThat(Rules.thresholds()).extracting(Threshold::name).isNotEmpty().doesNotHaveDuplicates();
    }

    @Test
    void aRuleCannotReadAThresholdThatItDoesNotName() {
        Thresholds limits = Thresholds.DEFAULT.of(Rules.byId("deadlock").orElseThrow());

        assertThatThrownBy(() -> limits.value(LeakRule.MIN_GROWTH)).hasMessageContaining("does not name");
    }

    @Test
    void noneAppliesWithoutARecording() {
        assertThat(Rules.ALL).allMatch(rule -> rule.notApplicable(List.of()).isPresent());
    }
}
