package io.nativescope.recording;

import io.nativescope.isolation.Worker;

/** Gets what is known on disk at once, because the JVM may be about to die. */
public final class Flusher {
    private static final long PATIENCE_MILLIS = 5000;

    private final Worker housekeeper;
    private final Runnable write;

    public Flusher(Worker housekeeper, Repository repository, Runnable snapshot) {
        this.housekeeper = housekeeper;
        write = () -> {
            snapshot.run();
            repository.flush();
        };
    }

    /** Writes a snapshot and all that has been committed. Returns false if nothing records, or that took too long. */
    public boolean flush() {
        return Repository.isRecording() && housekeeper.runAndWait(write, PATIENCE_MILLIS);
    }
}
