package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.trend.Latest;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One JVM's critical sections, and the collections that waited for them. */
public final class LongSections {
    /** The JDK's own account of the collections that waited for one stack. */
    public record Delays(long count, Duration longest) {
        public Delays plus(Delays other) {
            return new Delays(count + other.count, longest.compareTo(other.longest) > 0 ? longest : other.longest);
        }
    }

    private final Map<Long, Latest<AgentEvents.LongSections>> sites = new TreeMap<>();
    private final Map<String, Latest<RecordedJvm.Pinned>> totals = new TreeMap<>();
    private final Map<Stack, Delays> delays = new HashMap<>();
    private final Map<Long, Long> firstTimes = new HashMap<>();
    private final Map<Long, Long> countsBeforeWindow = new HashMap<>();
    private final long from;

    LongSections(Router router) {
        from = router.window().from();
        router.on(AgentEvents.LongSections.class, this::add)
                .on(AgentEvents.PinSnapshot.class, this::addTotal)
                .inWindow(
                        JdkEvents.GCLocker.class,
                        event -> delays.merge(event.stackTrace().get(), new Delays(1, event.duration()), Delays::plus));
    }

    private void add(AgentEvents.LongSections event) {
        sites.computeIfAbsent(event.siteId(), id -> new Latest<>()).offer(event.revision(), event);
        firstTimes.merge(event.siteId(), event.time(), Math::min);
        if (event.time() < from) {
            countsBeforeWindow.merge(event.siteId(), event.count(), Math::max);
        }
    }

    /** When a long section was first recorded at this site. */
    public long since(AgentEvents.LongSections site) {
        return firstTimes.get(site.siteId());
    }

    /** The part of the site's sections that had ended before the window. */
    public double partBeforeWindow(AgentEvents.LongSections site) {
        return (double) countsBeforeWindow.getOrDefault(site.siteId(), 0L) / Math.max(1, site.count());
    }

    private void addTotal(AgentEvents.PinSnapshot event) {
        totals.computeIfAbsent(event.library() + ' ' + event.symbol(), key -> new Latest<>())
                .offer(
                        event.count(),
                        new RecordedJvm.Pinned(
                                event.library(),
                                event.symbol(),
                                event.count(),
                                event.total().toNanos()));
    }

    public List<AgentEvents.LongSections> bySite() {
        return sites.values().stream().map(Latest::value).toList();
    }

    public Map<Stack, Delays> delays() {
        return Collections.unmodifiableMap(delays);
    }

    /** The most time first. */
    List<RecordedJvm.Pinned> totals() {
        return totals.values().stream()
                .map(Latest::value)
                .sorted(Comparator.comparing(pinned -> -pinned.totalNanos()))
                .toList();
    }
}
