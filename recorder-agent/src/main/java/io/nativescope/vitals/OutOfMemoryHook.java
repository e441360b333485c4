package io.nativescope.vitals;

import io.nativescope.agent.Mishaps;
import io.nativescope.agent.Worker;
import io.nativescope.events.OutOfMemoryEvent;
import io.nativescope.ledger.Site;
import io.nativescope.recording.Repository;
import io.nativescope.weave.Operand;
import io.nativescope.weave.Tap;
import java.util.ArrayList;
import java.util.List;

/**
 * Records an {@code OutOfMemoryError} that ends a thread, which JFR does not. JVMTI would tell of caught ones too, but
 * HotSpot then writes to the program's standard output, and can crash if the callback runs Java code.
 */
public final class Exhaustion extends Tap {
    private static final int MAX_EVENTS = 4;
    private static final long PATIENCE_MILLIS = 5000;

    private final List<Object> recorded = new ArrayList<>(MAX_EVENTS);

    /** Is let go to make room for JFR, which cannot flush in a full heap. In G1 that takes whole regions. */
    private final byte[][] ballast = new byte[1][];

    private final Worker housekeeper;
    private final Runnable endChunk;

    public Exhaustion(Worker housekeeper, Repository repository, Mishaps mishaps) {
        super("java.lang.ThreadGroup", "uncaughtException", new Operand.Argument(1), mishaps);
        this.housekeeper = housekeeper;
        endChunk = repository::endChunk;
        long heap = Runtime.getRuntime().maxMemory();
        ballast[0] = new byte[(int) Math.min(heap / 24, Math.max(3 << 20, Math.min(heap / 1024, 64 << 20))) - 64];
    }

    @Override
    public void returned(long number, Object thrown, Object name) {
        if (thrown instanceof OutOfMemoryError error && isNews(error)) {
            OutOfMemoryEvent event = new OutOfMemoryEvent();
            event.message = error.getMessage();
            event.stack = Site.text(error.getStackTrace());
            event.commit();
            housekeeper.runAndWait(endChunk, PATIENCE_MILLIS);
        }
    }

    /** Each thread group passes an error on to its parent. */
    private synchronized boolean isNews(OutOfMemoryError error) {
        ballast[0] = null;
        return recorded.size() < MAX_EVENTS
                && !recorded.contains(System.identityHashCode(error))
                && recorded.add(System.identityHashCode(error));
    }
}
