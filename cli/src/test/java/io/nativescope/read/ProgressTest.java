package io.nativescope.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static String shown(boolean terminal, Duration pause) {
        StringWriter err = new StringWriter();
        try (Progress progress = new Progress(new PrintWriter(err), terminal, pause)) {
            progress.show(50 << 20, 200 << 20);
        }
        return err.toString();
    }

    @Test
    void showsOnlyAfterAPauseAndLeavesATerminalClean() {
        assertThat(shown(true, Duration.ofHours(1))).isEmpty();
        assertThat(shown(true, Duration.ZERO)).isEqualTo("\rnativescope: read 25% of 200 MB\r\033[K");
        assertThat(shown(false, Duration.ZERO)).isEqualToIgnoringNewLines("nativescope: read 25% of 200 MB");
    }
}
