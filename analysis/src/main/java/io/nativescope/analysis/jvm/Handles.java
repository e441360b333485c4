package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.jvm.RecordedJvm.Total;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.analysis.trend.Series;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One JVM's snapshots of its ledger. */
public final class Handles {
    private static final int TRACKS = 6;
    private static final int QUARTERS = 4;

    private final Map<String, AgentEvents.Kind> kinds = new HashMap<>();
    private final Map<String, Latest<AgentEvents.HandleTotal>> totals = new TreeMap<>();
    private final Map<Long, SiteCounts> sites = new TreeMap<>();
    private final Map<String, Long> lastOpens = new HashMap<>();
    private final Map<String, Series> levels = new HashMap<>();
    /** Like the levels, but less the closes of handles that were not seen to open. */
    private final Map<String, Series> netLevels = new HashMap<>();

    private long firstTime = Long.MAX_VALUE;
    private long firstSnapshot = Long.MAX_VALUE;
    private long lastSnapshot;
    private long lastComplete;
    private long lastTime;

    Handles(Router router) {
        router.on(AgentEvents.Kind.class, event -> kinds.put(event.kind(), event))
                .on(AgentEvents.Snapshot.class, this::addSnapshot)
                .on(AgentEvents.HandleTotal.class, this::addTotal)
                .on(
                        AgentEvents.HandleSnapshot.class,
                        event -> site(event.siteId()).add(event))
                .on(
                        AgentEvents.HandleHistory.class,
                        event -> site(event.siteId()).add(event));
    }

    private void addSnapshot(AgentEvents.Snapshot event) {
        lastTime = Math.max(lastTime, event.time());
        firstTime = Math.min(firstTime, event.time());
        firstSnapshot = Math.min(firstSnapshot, event.snapshot());
        lastSnapshot = Math.max(lastSnapshot, event.snapshot());
        lastComplete = Math.max(lastComplete, event.complete() ? event.snapshot() : 0);
    }

    private void addTotal(AgentEvents.HandleTotal event) {
        totals.computeIfAbsent(event.kind(), kind -> new Latest<>()).offer(event.opened() + event.closed(), event);
        levels.computeIfAbsent(event.kind(), kind -> new Series()).add(event.time(), event.live());
        netLevels
                .computeIfAbsent(event.kind(), kind -> new Series())
                .add(event.time(), event.live() - event.closedUnseen());
        if (event.opens() > 0) {
            lastOpens.merge(event.kind(), event.time(), Math::max);
        }
    }

    private SiteCounts site(long id) {
        return sites.computeIfAbsent(id, SiteCounts::new);
    }

    /** The sites that have live handles or late frees. One that a complete snapshot left out has nothing live, though the chunk that said so may be gone. */
    public List<SiteCounts> suspects() {
        return sites.values().stream()
                .filter(site -> site.last() != null
                        && site.last().live() + site.last().late() > 0
                        && site.last().snapshot() >= lastComplete)
                .toList();
    }

    /** The sites that gave back nearly all their handles at once, just before the last snapshot. */
    public List<SiteCounts> sweptAtTheEnd() {
        long lately = lastTime - Math.max(5 * period() / 2, span() / 5);
        return sites.values().stream()
                .filter(site -> site.last() != null
                        && site.highest().time() >= lately
                        && 10 * site.last().live() < site.highest().live()
                        && site.last().late() == 0)
                .toList();
    }

    /**
     * Whether a kind's total stayed level while one of its sites grew. Then that site's handles only took the place of others, as in
     * a cache that is filled on one line and refreshed on another, or a pool that was filled before an attach.
     */
    public boolean staysLevel(String kind, Growth growth, boolean attached) {
        Series total = (attached ? netLevels : levels).getOrDefault(kind, new Series());
        long over = growth.over().toMillis();
        LongSummaryStatistics seen = IntStream.range(0, QUARTERS)
                .mapToLong(quarter -> total.at(lastTime - over * quarter / QUARTERS))
                .summaryStatistics();
        return total.start() <= lastTime - over * (QUARTERS - 1) / QUARTERS
                && seen.getMax() - seen.getMin() < growth.rise() / 5;
    }

    boolean isCollectable(long siteId) {
        SiteCounts site = sites.get(siteId);
        return site != null
                && site.last() != null
                && kind(site.last().kind()).traits().collectable();
    }

    /** Whether handles of the kinds whose names begin like this were seen, and none is live. */
    public boolean areAllClosed(String kindPrefix) {
        List<Total> seen = totals().stream()
                .filter(total -> total.kind().startsWith(kindPrefix))
                .toList();
        return !seen.isEmpty() && seen.stream().allMatch(total -> total.live() == 0);
    }

    /** The mean time between snapshots, in milliseconds. */
    public long period() {
        return span() / Math.max(1, lastSnapshot - firstSnapshot);
    }

    /** The time from the first snapshot to the last, in milliseconds. */
    public long span() {
        return Math.max(0, lastTime - firstTime);
    }

    public List<SiteHandles> bySite(LongFunction<Stack> stacks) {
        return sites.values().stream()
                .filter(site -> site.last() != null)
                .map(site -> {
                    AgentEvents.HandleSnapshot last = site.last();
                    long live = last.snapshot() >= lastComplete ? last.live() : 0;
                    Stack stack = stacks.apply(site.siteId());
                    return new SiteHandles(
                            last.kind(),
                            stack,
                            live,
                            last.opened(),
                            live == 0 ? 0 : last.liveSize(),
                            kind(last.kind()).traits().collectable(),
                            last.isEstimate() || stack.frames().size() <= 1);
                })
                .toList();
    }

    /** The live counts of the sites with the highest peaks. */
    List<Timeline.Track> tracks(LongFunction<Stack> stacks) {
        return sites.values().stream()
                .filter(site ->
                        site.last() != null && !stacks.apply(site.siteId()).isRecorders())
                .map(site -> {
                    Series series = site.series();
                    series.add(
                            lastTime,
                            site.last().snapshot() >= lastComplete ? site.last().live() : 0);
                    Stack stack = stacks.apply(site.siteId());
                    String place = stack.fromSite().stream()
                            .limit(2)
                            .map(frame -> frame.function() + (frame.line() > 0 ? ":" + frame.line() : ""))
                            .collect(Collectors.joining(" from ", stack.frames().isEmpty() ? "" : " at ", ""));
                    return new Timeline.Track(site.last().kind() + place, series.points());
                })
                .filter(track -> track.peak() > 0)
                .sorted(Comparator.comparing(Timeline.Track::peak).reversed())
                .limit(TRACKS)
                .toList();
    }

    /** When the ledger was last written out. */
    public long lastTime() {
        return lastTime;
    }

    /** The time of the last snapshot that saw a handle of this kind opened. */
    public long lastOpen(String kind) {
        return lastOpens.getOrDefault(kind, lastTime);
    }

    List<Total> totals() {
        return totals.keySet().stream().flatMap(kind -> total(kind).stream()).toList();
    }

    public Optional<Total> total(String kind) {
        return Optional.ofNullable(totals.get(kind))
                .map(Latest::value)
                .map(last -> new Total(
                        kind, kind(kind).traits(), last.opened(), last.closed(), last.live(), last.untracked()));
    }

    /** A kind whose description was lost gets a plain one. */
    public AgentEvents.Kind kind(String name) {
        return kinds.getOrDefault(name, new AgentEvents.Kind(name, name + " handle", "", "", "", false, ""));
    }
}
