package io.nativescope.ledger;

import io.nativescope.events.FaultEvent;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Counts wrong calls by site, so that a fault in a loop makes one event a snapshot and not one a call. */
public final class Faults {
    /** One problem at one site. */
    public static final class Fault {
        private final Supplier<FaultEvent> type;
        private final Site site;
        private final String problem;
        private final String detail;
        private final AtomicLong count = new AtomicLong();
        private volatile long written;

        private Fault(Supplier<FaultEvent> type, Site site, String problem, String detail) {
            this.type = type;
            this.site = site;
            this.problem = problem;
            this.detail = detail;
        }

        private synchronized void write(Sites sites) {
            sites.write(site);
            FaultEvent event = type.get();
            event.kind = site.kind();
            event.problem = problem;
            event.siteId = site.id();
            event.site = site.line();
            event.count = count.get();
            event.detail = detail;
            event.calls = event.count - written;
            written = event.count;
            event.commit();
        }
    }

    private final Map<String, Fault> faults = new ConcurrentHashMap<>();
    private final Sites sites;

    Faults(Sites sites) {
        this.sites = sites;
    }

    /**
     * Counts occurrences. The first at a site is written at once.
     *
     * @param problem one of a small, fixed set of phrases
     * @return whether this was the first
     */
    public boolean add(Supplier<FaultEvent> type, Site site, String problem, String detail, long occurrences) {
        Fault fault = faults.computeIfAbsent(site.id() + problem, key -> new Fault(type, site, problem, detail));
        boolean first = fault.count.getAndAdd(occurrences) == 0;
        if (first) {
            fault.write(sites);
        }
        return first;
    }

    void write(boolean all) {
        for (Fault fault : faults.values()) {
            if (all || fault.written != fault.count.get()) {
                fault.write(sites);
            }
        }
    }
}
