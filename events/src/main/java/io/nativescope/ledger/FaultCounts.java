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
            AtomicReference<Story> story) {
        LedgerView.Fault view() {
            return new LedgerView.Fault(type, site, problem, detail, count.get(), story.get());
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

    /** The same, with a story. That with the most stacks is kept. */
    public boolean add(
            Supplier<FaultEvent> type, Site site, String problem, String detail, long occurrences, Story story) {
        Counter counter = counters.computeIfAbsent(
                site.id() + problem,
                key -> new Counter(type, site, problem, detail, new AtomicLong(), new AtomicReference<>(story)));
        if (story != null && story.tellsMoreThan(counter.story().get())) {
            counter.story().set(story);
        }
        boolean first = counter.count().getAndAdd(occurrences) == 0;
        if (first) {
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
