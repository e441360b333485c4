package io.nativescope.ledger;

import io.nativescope.events.FaultEvent;
import io.nativescope.ledger.sites.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Counts wrong calls by site, so that a fault in a loop makes one event a snapshot and not one a call. */
public final class FaultCounts {
    private record Counter(
            Supplier<FaultEvent> type,
            Site site,
            String problem,
            String detail,
            AtomicLong count,
            AtomicReference<EarlierCalls> earlier) {
        LedgerView.Fault view() {
            return new LedgerView.Fault(type, site, problem, detail, count.get(), earlier.get());
        }
    }

    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private volatile Consumer<LedgerView.Fault> listener = fault -> {};

    FaultCounts() {}

    /** The listener is called at each problem's first occurrence at a site, on the thread that made it. */
    public void onFirst(Consumer<LedgerView.Fault> newListener) {
        listener = newListener;
    }

    /**
     * Counts occurrences.
     *
     * @param problem one of a small, fixed set of phrases, which are part of a finding's fingerprint and never change
     * @return whether this was the first at the site
     */
    public boolean add(Supplier<FaultEvent> type, Site site, String problem, String detail, long occurrences) {
        return add(type, site, problem, detail, occurrences, null);
    }

    /** The same, with the calls that came before. Those with the most stacks are kept. */
    public boolean add(
            Supplier<FaultEvent> type,
            Site site,
            String problem,
            String detail,
            long occurrences,
            EarlierCalls earlier) {
        Counter counter = counters.computeIfAbsent(
                site.id() + problem,
                key -> new Counter(type, site, problem, detail, new AtomicLong(), new AtomicReference<>(earlier)));
        if (earlier != null && earlier.tellsMoreThan(counter.earlier().get())) {
            counter.earlier().set(earlier);
        }
        boolean first = counter.count().getAndAdd(occurrences) == 0;
        if (first) {
            site.addUsers(1);
            listener.accept(counter.view());
        }
        return first;
    }

    List<LedgerView.Fault> views() {
        List<LedgerView.Fault> views = new ArrayList<>();
        counters.values().forEach(counter -> views.add(counter.view()));
        return List.copyOf(views);
    }
}
