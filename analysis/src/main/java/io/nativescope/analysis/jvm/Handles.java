package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.jvm.RecordedJvm.Total;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.site.SiteTable;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.analysis.trend.Series;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One JVM's snapshots of its ledger. */
public final class Handles {
    private static final int TRACKS = 6;
    private static final long TIES = 1 << 20;

    private final Map<String, AgentEvents.Kind> kinds = new HashMap<>();
    private final Map<String, Latest<AgentEvents.HandleTotal>> totals = new TreeMap<>();
    private final SiteTable<HandleSnapshot> sites;
    private final Map<String, Long> lastOpens = new HashMap<>();
    private final Map<String, Series> levels = new HashMap<>();
    /** The same, with the closes of handles that were not seen to open subtracted. */
    private final Map<String, Series> netLevels = new HashMap<>();

    private final Map<Long, Map<List<Object>, Long>> liveByMaker = new HashMap<>();
    private Map<List<Object>, Long> leftByLine;
    private long firstTime = Long.MAX_VALUE;
    private long firstSnapshot = Long.MAX_VALUE;
    private long lastSnapshot;
    private long lastTime;
    private final long from;

    Handles(Router router) {
        from = router.window().from();
        sites = new SiteTable<>(router);
        router.on(AgentEvents.Kind.class, event -> kinds.put(event.kind(), event))
                .on(AgentEvents.Snapshot.class, this::addSnapshot)
                .on(AgentEvents.HandleTotal.class, this::addTotal)
                .on(HandleSnapshot.class, event -> {
                    liveByMaker.clear();
                    leftByLine = null;
                    sites.add(event);
                });
    }

    private void addSnapshot(AgentEvents.Snapshot event) {
        lastTime = Math.max(lastTime, event.time());
        firstTime = Math.min(firstTime, event.time());
        firstSnapshot = Math.min(firstSnapshot, event.snapshot());
        lastSnapshot = Math.max(lastSnapshot, event.snapshot());
        if (event.complete()) {
            sites.markComplete(event.snapshot());
        }
    }

    private void addTotal(AgentEvents.HandleTotal event) {
        // A snapshot that races with a call may count one close too many, so the counts only break ties in time.
        long stamp = event.time() * TIES + Math.min(event.opened() + event.closed(), TIES - 1);
        totals.computeIfAbsent(event.kind(), kind -> new Latest<>()).offer(stamp, event);
        levels.computeIfAbsent(event.kind(), kind -> new Series()).add(event.time(), event.live());
        netLevels
                .computeIfAbsent(event.kind(), kind -> new Series())
                .add(event.time(), event.live() - event.closedUnseen());
        if (event.opens() > 0) {
            lastOpens.merge(event.kind(), event.time(), Math::max);
        }
    }

    /** The sites that have live handles or late frees. */
    public List<SiteSeries<HandleSnapshot>> suspects() {
        return sites.all()
                .filter(site -> sites.isCurrent(site)
                        && site.last().live() + site.last().late() > 0)
                .toList();
    }

    /** A kind, with the native method that makes it or, if there is none, the line that does. */
    public static List<Object> maker(String kind, Stack stack) {
        return List.of(
                kind,
                stack.frames().stream()
                        .limit(1)
                        .filter(frame -> frame.line() == Frame.NATIVE)
                        .findFirst()
                        .or(stack::site));
    }

    /**
     * What is live for each {@link #maker}, but for what was made only once, as a class or a library was loaded, and for
     * the sites that have {@code many} by themselves.
     */
    public Map<List<Object>, Long> liveByMaker(LongFunction<Stack> stacks, long many) {
        return liveByMaker.computeIfAbsent(
                many,
                key -> suspects().stream()
                        .filter(site -> site.last().live() < many
                                && !stacks.apply(site.siteId()).isInInitialiser())
                        .collect(Collectors.toMap(
                                site -> maker(site.last().kind(), stacks.apply(site.siteId())),
                                site -> site.last().live(),
                                Long::sum)));
    }

    /** What a stack's leading line has left of a kind, live or freed late, whoever called that line. */
    public long leftAtLine(String kind, Stack stack, LongFunction<Stack> stacks) {
        if (leftByLine == null) {
            leftByLine = suspects().stream()
                    .collect(Collectors.toMap(
                            site -> List.of(
                                    site.last().kind(),
                                    stacks.apply(site.siteId()).lead()),
                            site -> site.last().live() + site.last().late(),
                            Long::sum));
        }
        return leftByLine.getOrDefault(List.of(kind, stack.lead()), 0L);
    }

    /** The sites that gave back nearly all their handles at once, just before the last snapshot. */
    public List<SiteSeries<HandleSnapshot>> sweptAtTheEnd() {
        long lately = lastTime - Math.max(5 * period() / 2, span() / 5);
        return sites.all()
                .filter(site -> site.highest().time() >= lately
                        && 10 * site.last().live() < site.highest().live()
                        && site.last().late() == 0)
                .toList();
    }

    /** A kind's live count over time. After an attach, closes of handles that were opened before it are subtracted. */
    public Series level(String kind, boolean attached) {
        return (attached ? netLevels : levels).getOrDefault(kind, new Series());
    }

    boolean comesByChance(long siteId) {
        return sites.last(siteId)
                .map(last -> kind(last.kind()).traits())
                .filter(traits -> traits.collectable() || traits.family().comesInCrowds())
                .isPresent();
    }

    /** Whether handles of the kinds whose names begin like this were seen, and none is live. */
    public boolean areAllClosed(String kindPrefix) {
        List<Total> seen = totals().stream()
                .filter(total -> total.kind().startsWith(kindPrefix))
                .toList();
        return !seen.isEmpty() && seen.stream().allMatch(total -> total.live() == 0);
    }

    /** The mean time between snapshots, in milliseconds. */
    long period() {
        return span() / Math.max(1, lastSnapshot - firstSnapshot);
    }

    /** The time from the first snapshot to the last, in milliseconds. */
    public long span() {
        return Math.max(0, lastTime - firstTime);
    }

    /** Where the last use leads, it takes the site's place. */
    public List<SiteHandles> bySite(
            Identity jvm, LongFunction<Stack> stacks, Function<HandleSnapshot, List<HandleShare>> shares) {
        List<SiteHandles> all = new ArrayList<>();
        sites.all().forEach(site -> {
            Stack opening = stacks.apply(site.siteId());
            double live = gained(site, sites.level(site), HandleSnapshot::live);
            double opened = gained(site, site.last().opened(), HandleSnapshot::opened);
            for (HandleShare share : shares.apply(site.last())) {
                HandleSnapshot last = share.counts();
                all.add(new SiteHandles(
                        jvm,
                        last.kind(),
                        share.leads() ? share.lastUse() : opening,
                        Math.round(live * last.live()),
                        Math.round(opened * last.opened()),
                        Math.round(live * last.liveSize()),
                        kind(last.kind()).traits().collectable(),
                        Exactness.of(
                                last.isEstimate() || opening.frames().size() <= 1, last.confirmed(), last.live())));
            }
        });
        return all;
    }

    /** The part of a site's figure that came in the window. */
    private static double gained(SiteSeries<HandleSnapshot> site, long now, Function<HandleSnapshot, Long> figure) {
        return (double) Math.max(0, now - site.beforeWindow().map(figure).orElse(0L)) / Math.max(1, now);
    }

    /** Each site's snapshot with the most live handles. */
    public Stream<HandleSnapshot> peaks() {
        return sites.all().map(SiteSeries::highest);
    }

    /** The live counts of the sites with the highest peaks. */
    List<Timeline.Track> tracks(LongFunction<Stack> stacks) {
        return sites.all()
                .filter(site -> !stacks.apply(site.siteId()).isRecorders())
                .map(site -> {
                    Series series = site.series();
                    series.add(lastTime, sites.level(site));
                    Stack stack = stacks.apply(site.siteId());
                    String place = stack.fromSite().stream()
                            .limit(2)
                            .map(frame -> frame.function() + (frame.line() > 0 ? ":" + frame.line() : ""))
                            .collect(Collectors.joining(" from ", stack.frames().isEmpty() ? "" : " at ", ""));
                    return new Timeline.Track(site.last().kind() + place, series.pointsSince(from));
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
                        kind,
                        kind(kind).traits(),
                        last.opened(),
                        last.closed(),
                        last.live(),
                        last.untracked(),
                        last.estimated()));
    }

    /** A kind whose description was lost gets a plain one. */
    public AgentEvents.Kind kind(String name) {
        return kinds.getOrDefault(name, new AgentEvents.Kind(name, name + " handle", "", "", "", false, ""));
    }
}
