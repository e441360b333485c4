package io.nativescope.ledger;

import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.Comparator;
import java.util.List;

/** One kind of handle in a ledger of its own, called as the hooks call it. */
final class Library {
    final Ledger ledger;
    final Kind kind;
    final Kind[] kinds;
    final HandleSpace space;
    final CallSampler opener;

    Library(Mode mode, long bytes) {
        ledger = new Ledger(mode, bytes);
        kind = ledger.kind("test.thing", "thing", "", KindTraits.HANDLE);
        kinds = new Kind[] {kind};
        space = ledger.space();
        opener = ledger.opener(kind, "Library", "open");
    }

    Handle open(long id) {
        return space.open(id, null, opener, false);
    }

    /** Returns whether the handle had a record. */
    boolean close(long id, Object object) {
        Handle handle = space.findLive(id, object, kinds);
        if (handle != null) {
            space.release(handle, true);
        } else {
            HandleSpace.closeUnrecorded(kind);
        }
        return handle != null;
    }

    /** A second in which many handles are opened and closed. Returns how many had a record. */
    int beBusy() {
        int recorded = 0;
        for (long id = -1; id >= -50_000; id--) {
            open(id);
            recorded += close(id, null) ? 1 : 0;
        }
        ledger.review();
        return recorded;
    }

    void becomeSampled() {
        int seconds = 0;
        while (beBusy() > 25_000) {
            if (++seconds > 2000) {
                throw new AssertionError("the opener is still not sampled");
            }
        }
    }

    LedgerView.KindTotals totals() {
        return ledger.view().kinds().get(0);
    }

    /** The sites that have live handles, the largest first. */
    List<LedgerView.SiteCounts> liveSites() {
        return ledger.view().sites().stream()
                .filter(site -> site.row().live > 0)
                .sorted(Comparator.comparingLong(site -> -site.row().live))
                .toList();
    }
}
