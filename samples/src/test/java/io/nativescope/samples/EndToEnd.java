package io.nativescope.samples;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a folder and a {@link Recorder}, and kills the children that it leaves. */
abstract class EndToEnd {
    @TempDir
    Path folder;

    final Recorder recorder = new Recorder(() -> folder);

    @AfterEach
    void killChildren() {
        recorder.close();
    }
}
