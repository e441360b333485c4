package io.nativescope.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.files.Suppressions;
import io.nativescope.gate.Baseline;
import io.nativescope.gate.Gate;
import io.nativescope.gate.Verdict;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FooterTest {
    @ParameterizedTest
    @ValueSource(strings = {"failed", "not-watched"})
    void aFailedSubjectReadsAlikeUnderEitherStatus(String status) {
        Analysis analysis = new Analysis();
        try (Source source = analysis.source()) {
            source.accept(new PlainEvent(
                    "nativescope.Coverage", 0, Map.of("jvm", 1, "subject", "malloc", "status", "watched")));
            source.accept(new PlainEvent(
                    "nativescope.Coverage",
                    0,
                    Map.of("jvm", 1, "subject", "HDF5", "status", status, "detail", "no room", "failed", true)));
        }
        Verdict verdict = new Gate(Baseline.NONE, Suppressions.NONE, Gate.FailOn.WARNING)
                .judge(analysis.report(Thresholds.DEFAULT), List.of(), List.of());

        assertThat(Footer.lines(verdict)).contains("Watched: malloc.", "Not watched: HDF5: no room.");
    }
}
