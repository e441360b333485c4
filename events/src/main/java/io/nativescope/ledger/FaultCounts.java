package io.nativescope.ledger;

import io.nativescope.events.FaultEvent;
import io.nativescope.ledger.sites.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Counts wrong calls by site, so that a fault in a loop makes one event a snapshot and not one a call. */
public final class FaultCounts {
    private final Map<String, Fault> faults = new HashMap<>();
    private volatile Consumer<Fault> listener = fault -> {};

    /** The listener is called at each problem's first occurrence at a site, on the thread that made it. */
    public void onFirst(Consumer<Fault> newListener) {
        listener = newListener;
    }

    /** Counts occurrences, and returns whether they were the first at the site. Of the earlier calls, those with the most stacks are kept. */
    public boolean add(
            Supplier<FaultEvent> type, Site site, String problem, String detail, long count, EarlierCalls earlier) {
        Fault first = new Fault(type, site, problem, detail, count, earlier);
        synchronized (this) {
            Fault known = faults.putIfAbsent(site.id + problem, first);
            if (known != null) {
                EarlierCalls kept =
                        earlier != null && earlier.tellsMoreThan(known.earlier()) ? earlier : known.earlier();
                faults.put(
                        site.id + problem, new Fault(type, site, problem, known.detail(), known.count() + count, kept));
                return false;
            }
        }
        site.addUsers(1);
        listener.accept(first);
        return true;
    }

    synchronized List<Fault> all() {
        return List.copyOf(faults.values());
    }
}
