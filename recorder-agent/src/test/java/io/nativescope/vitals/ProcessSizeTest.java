package io.nativescope.vitals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.nativescope.isolation.ProcessStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ProcessSizeTest {
    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "only there is a second source of the figure")
    void psAgreesWithTheKernel() {
        assertThat(ProcessSize.fromPs()).isCloseTo(ProcessStatus.read().bytes("VmRSS"), withinPercentage(25));
    }
}
