package io.nativescope.malloc;

import io.nativescope.events.OutOfMemoryEvent;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Clock;
import io.nativescope.recording.Flusher;
import io.nativescope.terms.Shortage;

/** Records that the process has run out of file descriptors. The JDK only throws an {@code IOException} for that. */
final class DescriptorShortage implements SnapshotWriter {
    private static final long MILLIS_BETWEEN_EVENTS = 10_000;

    private final Flusher flusher;
    private long refused;
    private long nextEvent;

    DescriptorShortage(Flusher flusher) {
        this.flusher = flusher;
    }

    /** Call once a second. A snapshot is taken while the descriptors are still open. */
    void review() {
        if (isDue()) {
            write(false);
            flusher.flush();
        }
    }

    private synchronized boolean isDue() {
        return MallocHooks.refusedDescriptors() > refused && Clock.now() >= nextEvent;
    }

    @Override
    public synchronized void write(boolean all) {
        if (isDue()) {
            refused = MallocHooks.refusedDescriptors();
            nextEvent = Clock.now() + MILLIS_BETWEEN_EVENTS;
            OutOfMemoryEvent event = new OutOfMemoryEvent();
            event.message = Shortage.TOO_MANY_FILES;
            event.stack = "";
            event.commit();
        }
    }
}
