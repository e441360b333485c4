package io.nativescope.ledger.output;

import io.nativescope.events.FaultEvent;
import io.nativescope.ledger.LedgerView;
import io.nativescope.ledger.sites.Sites;
import java.util.HashMap;
import java.util.Map;

/** Writes faults to JFR. It has a lock of its own, so that a thread with a fault does not wait for a whole snapshot. */
final class FaultEvents {
    private final Sites sites;
    private final Map<String, Long> writtenCounts = new HashMap<>();

    FaultEvents(Sites sites) {
        this.sites = sites;
    }

    synchronized void write(LedgerView.Fault fault, boolean evenIfUnchanged) {
        String key = fault.site().id() + fault.problem();
        long written = writtenCounts.getOrDefault(key, 0L);
        if (evenIfUnchanged || fault.count() > written) {
            sites.write(fault.site());
            FaultEvent event = fault.type().get();
            event.kind = fault.site().kind();
            event.problem = fault.problem();
            event.siteId = fault.site().id();
            event.site = fault.site().line();
            event.count = Math.max(written, fault.count());
            event.detail = fault.detail();
            event.calls = event.count - written;
            writtenCounts.put(key, event.count);
            event.commit();
        }
    }
}
