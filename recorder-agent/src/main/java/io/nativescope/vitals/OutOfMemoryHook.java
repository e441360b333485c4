package io.nativescope.vitals;

import io.nativescope.events.OutOfMemoryEvent;
import io.nativescope.holders.HolderSearch;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.Worker;
import io.nativescope.recording.Repository;
import io.nativescope.terms.Frame;
import io.nativescope.weave.EntryHook;
import java.util.ArrayList;
import java.util.List;

/**
 * Records an {@code OutOfMemoryError} that ends a thread, which JFR does not. JVMTI would tell of caught ones too, but
 * HotSpot then writes to the program's standard output, and can crash if the callback runs Java code.
 */
public final class OutOfMemoryHook extends EntryHook {
    private static final int MAX_EVENTS = 4;
    private static final long PATIENCE_MILLIS = 10_000;

    private final List<Object> recorded = new ArrayList<>(MAX_EVENTS);

    /** Is let go to make room for JFR, which cannot flush in a full heap. In G1 that takes whole regions. */
    private final byte[][] reserve = new byte[1][];

    private final Worker housekeeper;
    private final Runnable endChunk;

    public OutOfMemoryHook(Worker housekeeper, Repository repository, HolderSearch holders) {
        super(Internal.UNCAUGHT_EXCEPTION, 1);
        this.housekeeper = housekeeper;
        endChunk = () -> {
            try {
                holders.atShortage();
            } catch (OutOfMemoryError heapIsFull) {
                // The error itself must still reach the disk.
            }
            repository.endChunk();
        };
        long heap = Runtime.getRuntime().maxMemory();
        reserve[0] = new byte[(int) Math.min(heap / 24, Math.max(3 << 20, Math.min(heap / 1024, 64 << 20))) - 64];
    }

    @Override
    public Object replace(Object thrown, Object unused, Object alsoUnused) {
        if (thrown instanceof OutOfMemoryError error && isNew(error)) {
            OutOfMemoryEvent event = new OutOfMemoryEvent();
            event.message = error.getMessage();
            event.stack = Frame.text(error.getStackTrace());
            event.commit();
            housekeeper.runAndWait(endChunk, PATIENCE_MILLIS);
        }
        return thrown;
    }

    /** Each thread group passes an error on to its parent. */
    private synchronized boolean isNew(OutOfMemoryError error) {
        reserve[0] = null;
        return recorded.size() < MAX_EVENTS
                && !recorded.contains(System.identityHashCode(error))
                && recorded.add(System.identityHashCode(error));
    }
}
