package io.nativescope.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class WatchTest {
    private static final String LINE = "(Workers.java:18)";
    private static final Instant LEAK_START = Instant.ofEpochSecond(100);

    private final Watch watch = new Watch("tomcat", Path.of("recordings"));

    private void print(long second, String change, String line) {
        Instant time = Instant.ofEpochSecond(second);
        watch.read(
                time, time + " " + change + " thread-leak in Bootstrap (pid 7): Threads grow, at Workers.start" + line);
    }

    @Test
    void timesTheInfoAndTheWarningAtTheMarkedLineOnly() {
        print(110, "appeared warning", "(Workers.java:180)");
        print(137, "appeared info", LINE);
        print(400, "ended info", LINE);
        print(400, "appeared warning", LINE);

        assertThat(watch.timeToFinding(LINE, LEAK_START)).contains(Duration.ofSeconds(37));
        assertThat(watch.timeToWarning(LINE, LEAK_START)).contains(Duration.ofSeconds(300));
    }

    @Test
    void keepsAWarningThatEndedBeforeTheLeakButDoesNotCreditIt() {
        print(10, "appeared warning", LINE);
        print(20, "ended warning", LINE);

        assertThat(watch.warnings()).hasSize(1);
        assertThat(watch.timeToFinding(LINE, LEAK_START)).isEmpty();
    }

    @Test
    void doesNotCreditAFindingFromBeforeTheLeakThatStillStands() {
        print(10, "appeared info", LINE);

        assertThat(watch.timeToFinding(LINE, LEAK_START)).isEmpty();
        assertThat(watch.timeToWarning(LINE, LEAK_START)).isEmpty();
    }

    @Test
    void keepsWhatItCannotRead() {
        print(10, "appeared alarm", LINE);

        assertThat(watch.otherLines()).singleElement().asString().contains("alarm");
    }
}
