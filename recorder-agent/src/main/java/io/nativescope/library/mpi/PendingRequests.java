package io.nativescope.library.mpi;

import io.nativescope.jit.Stable;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.terms.KindTraits;
import java.util.ArrayList;
import java.util.List;

/** The requests that have a record in the ledger, and have been neither completed nor freed. */
final class PendingRequests {
    @Stable
    final Kind kind;

    @Stable
    final HandleSpace space;

    final Ledger ledger;

    volatile boolean isFinalised;

    PendingRequests(Ledger ledger) {
        this.ledger = ledger;
        space = ledger.space();
        kind = ledger.kind(
                "mpi.request",
                "MPI request",
                "Keep the Request, and wait for it or test it until it completes. Free a persistent one when done.",
                KindTraits.of(KindTraits.Family.REQUEST));
    }

    void remove(PendingRequest post) {
        post.live = false;
        if (post.record != null && post.record.isCounted()) {
            space.release(post.record, false);
        } else {
            HandleSpace.closeUnrecorded(kind);
        }
    }

    List<PendingRequest> all() {
        List<PendingRequest> found = new ArrayList<>();
        for (Handle record : kind.live() == 0 ? List.<Handle>of() : space.live()) {
            if (record.detail instanceof PendingRequest post) {
                found.add(post);
            }
        }
        return found;
    }

    void finalise() {
        isFinalised = true;
        for (Handle record : space.live()) {
            record.isLost = true;
        }
    }
}
