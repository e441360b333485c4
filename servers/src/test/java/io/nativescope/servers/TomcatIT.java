package io.nativescope.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class TomcatIT {
    /** Together they start more threads than {@code thread-leak} allows. */
    private static final int HEALTHY_DEPLOYMENTS = 15;

    @Test
    void isQuietWhileHealthyAndThenShowsTheLeakedThreadsAndLoaders(
            @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws Exception {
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

            stage.await(
                    "a finding about the pinned loaders",
                    () -> watch.timeToFinding("class loaders are piling up", leakStart)
                            .isPresent());
            assertThat(reportWithHolders(stage, watch, folder))
                    .contains("made by new ParallelWebappClassLoader", "Thread.contextClassLoader");
            assertThat(watch.otherLines()).isEmpty();
            assertThat(stage.harm()).isEmpty();
        }
    }

    /** An attach has the heap searched. On a starved machine it may end before the search has. */
    private static String reportWithHolders(Stage stage, Watch watch, Path folder)
            throws IOException, InterruptedException {
        String pid = Long.toString(stage.jvms().get(watch.jvm()).handle().pid());
        Product product = Product.built();
        stage.run(
                "attach",
                product.command("attach", pid, "--duration=4s", "--out=" + folder.resolve("attached")),
                Stage.PATIENCE,
                Set.of(0, 1));
        Path report = folder.resolve("report.txt");
        Instant end = Instant.now().plus(Stage.PATIENCE);
        do {
            stage.run(
                    "report",
                    product.command("report", watch.recordings().toString(), "--output=" + report),
                    Stage.PATIENCE,
                    Set.of(0, 1));
        } while (!Files.readString(report).contains("held by") && Instant.now().isBefore(end));
        return Files.readString(report);
    }
}
