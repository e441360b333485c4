package io.nativescope.samples;

import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a folder and a {@link Recorder}, and kills the children that it leaves. */
abstract class EndToEnd {
    @TempDir
    Path folder;

    final Recorder recorder = new Recorder(() -> folder);

    /** Waits for a condition, for long enough on a starved machine. */
    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(400))
                .pollInSameThread();
    }

    /** The first report of a running program that has a warning. */
    Outcome awaitWarning(Program program, Child child) {
        eventually().until(() -> Cli.run("report", recorder.out()).status() == 1);
        return eventually()
                .until(
                        () -> recorder.report(program, child),
                        outcome -> !outcome.warnings().isEmpty());
    }

    @AfterEach
    void killChildren() {
        recorder.close();
    }
}
