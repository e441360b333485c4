package io.nativescope.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class TomcatIT {
    /** Together they start more threads than {@code thread-leak} allows. */
    private static final int HEALTHY_DEPLOYMENTS = 15;

    @Test
    void isQuietWhileHealthyAndThenShowsTheLineThatLeaksThreads(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
            throws Exception {
        Tomcat tomcat = new Tomcat(Duration.ZERO);
        String line = Project.markedLine(tomcat);
        try (Stage stage = new Stage(folder, Optional.of(Product.built()))) {
            tomcat.start(stage);
            Watch watch = stage.watches().get(0);
            stage.await("the redeployments", () -> tomcat.deployments() >= HEALTHY_DEPLOYMENTS);
            assertThat(watch.warnings()).isEmpty();
            assertThat(watch.timeToFinding(line, Instant.EPOCH)).isEmpty();

            Instant leakStart = stage.switchLeakOn();
            stage.await(
                    "a finding at " + line,
                    () -> watch.timeToFinding(line, leakStart).isPresent());

            assertThat(watch.otherLines()).isEmpty();
            assertThat(stage.harm()).isEmpty();
        }
    }
}
