package io.nativescope.ledger.output;

import io.nativescope.events.ClosedHandleEvent;
import io.nativescope.events.FaultEvent;
import io.nativescope.ledger.EarlierCalls;
import io.nativescope.ledger.Fault;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes faults to JFR. It has a lock of its own, so that a thread with a fault does not wait for a whole snapshot. */
final class FaultEvents {
    private final Sites sites;
    private final Map<String, Long> writtenCounts = new HashMap<>();

    FaultEvents(Sites sites) {
        this.sites = sites;
    }

    synchronized void write(Fault fault, boolean evenIfUnchanged) {
        String key = fault.site().id + fault.problem();
        long written = writtenCounts.getOrDefault(key, 0L);
        if (evenIfUnchanged || fault.count() > written) {
            for (Site site : sitesOf(fault)) {
                sites.write(site);
            }
            FaultEvent event = describe(fault);
            event.count = Math.max(written, fault.count());
            event.calls = event.count - written;
            writtenCounts.put(key, event.count);
            event.commit();
        }
    }

    static List<Site> sitesOf(Fault fault) {
        List<Site> all = new ArrayList<>(List.of(fault.site()));
        if (fault.earlier() != null) {
            all.add(fault.earlier().close().site());
            all.add(fault.earlier().open().site());
            all.removeAll(Collections.singleton(null));
        }
        return all;
    }

    static FaultEvent describe(Fault fault) {
        FaultEvent event = fault.type().get();
        event.kind = fault.site().kind;
        event.problem = fault.problem();
        event.siteId = fault.site().id;
        event.site = fault.site().line;
        event.count = fault.count();
        event.detail = fault.detail();
        event.nativeStack = fault.earlier() == null ? null : fault.earlier().nativeStack();
        if (event instanceof ClosedHandleEvent told && fault.earlier() != null) {
            tell(fault.earlier(), told);
        }
        return event;
    }

    private static void tell(EarlierCalls earlier, ClosedHandleEvent event) {
        event.thread = earlier.thread();
        event.closedKind = earlier.closedKind();
        event.closeNativeStack = earlier.close().nativeStack();
        event.openNativeStack = earlier.open().nativeStack();
        event.closeThread = earlier.close().thread();
        event.openThread = earlier.open().thread();
        Site close = earlier.close().site();
        if (close != null) {
            event.closeSiteId = close.id;
            event.closeSite = close.line;
        }
        Site open = earlier.open().site();
        if (open != null) {
            event.openSiteId = open.id;
            event.openSite = open.line;
        }
    }
}
