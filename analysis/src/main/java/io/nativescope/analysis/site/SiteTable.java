package io.nativescope.analysis.site;

import io.nativescope.analysis.event.Past;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.event.SiteSnapshot;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One JVM's sites of handles, or of blocks. An id is never used twice. A stack whose site the agent gave back may come
 * again under a new id, and is then a new series that starts from nothing.
 */
public final class SiteTable<S extends SiteSnapshot> {
    private final Map<Long, SiteSeries<S>> sites = new TreeMap<>();
    private long lastComplete;
    private final long from;

    public SiteTable(Router router) {
        from = router.window().from();
        router.on(Past.HandleHistory.class, history -> site(history.siteId()).add(history))
                .on(Past.History.class, history -> {
                    if (history.figure().isEmpty()) {
                        site(history.siteId()).add(history);
                    }
                });
    }

    public void add(S snapshot) {
        site(snapshot.siteId()).add(snapshot);
    }

    /** Notes that the snapshots with this sequence number list every site that has anything live. */
    public void markComplete(long sequence) {
        lastComplete = Math.max(lastComplete, sequence);
    }

    private SiteSeries<S> site(long id) {
        return sites.computeIfAbsent(id, key -> new SiteSeries<>(from));
    }

    /** The sites that have a snapshot. */
    public Stream<SiteSeries<S>> all() {
        return sites.values().stream().filter(site -> site.last() != null);
    }

    public Optional<S> last(long siteId) {
        return find(siteId).map(SiteSeries::last);
    }

    /** Whether its last snapshot still holds. A site that a complete one left out has nothing live, though the chunk that said so may be gone. */
    public boolean isCurrent(SiteSeries<S> site) {
        return site.last().sequence() >= lastComplete;
    }

    /** What a site has live at the end. */
    public long level(SiteSeries<S> site) {
        return isCurrent(site) ? site.last().level() : 0;
    }

    public Optional<SiteSeries<S>> find(long siteId) {
        return Optional.ofNullable(sites.get(siteId)).filter(site -> site.last() != null);
    }
}
