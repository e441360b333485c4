package io.nativescope.library.mpi;

import io.nativescope.bridge.Mpi;
import io.nativescope.events.MpiRequestEvent;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.table.Handle;
import java.util.List;
import java.util.function.Consumer;

/** One request. It refers neither to the {@code Request} nor strongly to the buffers, so both die when they would. */
final class PendingRequest {
    /** How the program is waiting. */
    enum Waiting {
        NOT,
        POLLING,
        BLOCKED
    }

    final Operation operation;

    /** Null if it was not sampled. */
    final Handle record;

    final long communicator;
    final int peer;
    final int tag;
    final int count;

    Buffers.Watch buffer;
    Buffers.Watch secondBuffer;

    /** From the post or start until completion. While it is, MPI may use the buffers. */
    boolean active;

    boolean cancelled;
    boolean freedWhileActive;

    /** Whether the loss of a buffer has been reported. */
    boolean lossReported;

    // Only the waiting thread writes these. The housekeeper reads them, and may see values that are a second old.
    Waiting waiting = Waiting.NOT;
    Thread waiter;

    /** Counts the calls that wait or test. */
    int attempts;

    /** Counts the waits that have ended. */
    int waitsEnded;

    // Only check mode and the events about single requests need these three.
    long bytes;
    MpiRequestEvent event;
    List<Races.Region> regions = List.of();

    /** Another request of the same wait. */
    PendingRequest alsoAwaited;

    /** Until it has been completed or freed. */
    boolean live = true;

    PendingRequest(Operation operation, Handle record, long communicator, int peer, int tag, int count) {
        this.operation = operation;
        this.record = record;
        this.communicator = communicator;
        this.peer = peer;
        this.tag = tag;
        this.count = count;
    }

    /** Null for a null request, or one that was posted by a call that is not followed. */
    static PendingRequest of(Object request) {
        return request instanceof Mpi.Request woven ? (PendingRequest) woven.nativescopePost() : null;
    }

    /** Acts on the post of a request, or of each in an array. */
    static void each(Object requests, Consumer<PendingRequest> action) {
        for (Object request : requests instanceof Object[] array ? array : new Object[] {requests}) {
            PendingRequest post = of(request);
            if (post != null && post.live) {
                action.accept(post);
            }
        }
    }

    void endWait() {
        waiting = Waiting.NOT;
        waiter = null;
        waitsEnded++;
    }

    Site site() {
        return record != null ? record.site : operation.opener.stackless();
    }

    /** As in "iRecv with peer 1 and tag 7". */
    @Override
    public String toString() {
        return operation.name
                + (peer == Operation.NONE ? "" : " with peer " + (peer == -1 ? "any" : peer))
                + (tag == Operation.NONE ? "" : " and tag " + (tag == -1 ? "any" : tag));
    }
}
