package io.nativescope.library.hdf5;

import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.ledger.table.HandleTable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;

/**
 * After an attach, native methods such as {@code H5Idec_ref} and {@code H5close} cannot be woven, and end ids unseen. This asks
 * HDF5 about the live ids, a few at a time, in a hundredth of the time of the threads that open them.
 */
final class IdAudit {
    private static final long TURN_NANOS = 500_000;
    private static final int REST_PER_TURN = 100;

    private final HandleSpace space;
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile long nextTurn = System.nanoTime();
    private int nextPart;

    IdAudit(HandleSpace space) {
        this.space = space;
    }

    /** Call it just after an HDF5 call that has cleared the error stack. */
    void takeTurn(LongPredicate isValid) {
        long start = System.nanoTime();
        if (start - nextTurn < 0 || !busy.compareAndSet(false, true)) {
            return;
        }
        try {
            for (int done = 0; done < HandleTable.PARTS && System.nanoTime() - start < TURN_NANOS; done++) {
                for (Handle handle : space.live(nextPart, nextPart + 1)) {
                    if (!isValid.test(handle.id())) {
                        space.end(handle, false);
                    }
                }
                nextPart = (nextPart + 1) % HandleTable.PARTS;
            }
            long end = System.nanoTime();
            // A turn that lost its core has not cost that long.
            nextTurn = end + REST_PER_TURN * Math.min(end - start, 20 * TURN_NANOS);
        } finally {
            busy.set(false);
        }
    }
}
