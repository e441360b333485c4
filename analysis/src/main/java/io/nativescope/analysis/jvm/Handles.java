package io.nativescope.analysis;

import io.nativescope.analysis.Recorded.Total;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One JVM's snapshots of its ledger. */
final class Handles {
    private static final int TRACKS = 6;

    private record Description(String noun, String advice) {}

    private final Map<String, Description> kinds = new HashMap<>();
    private final Map<String, Latest<Total>> totals = new TreeMap<>();
    private final Map<Long, SiteCounts> sites = new TreeMap<>();
    private final Map<String, Long> lastOpens = new HashMap<>();
    private long lastComplete;
    private long lastTime;

    void accept(String type, Event event) {
        switch (type) {
            case "Kind" -> kinds.put(event.text("kind"), new Description(event.text("noun"), event.text("advice")));
            case "Snapshot" -> {
                lastTime = Math.max(lastTime, event.time());
                lastComplete = Math.max(lastComplete, event.flag("complete") ? event.number("snapshot") : 0);
            }
            case "HandleTotal" -> {
                Total total = new Total(
                        event.text("kind"),
                        event.number("opened"),
                        event.number("closed"),
                        event.number("live"),
                        event.number("untracked"));
                totals.computeIfAbsent(total.kind(), kind -> new Latest<>())
                        .offer(total.opened() + total.closed(), total);
                if (event.number("opens") > 0) {
                    lastOpens.merge(total.kind(), event.time(), Math::max);
                }
            }
            case "HandleSnapshot" -> site(event).addSnapshot(event);
            case "HandleHistory" -> site(event).addHistory(event);
            default -> {}
        }
    }

    private SiteCounts site(Event event) {
        return sites.computeIfAbsent(event.number("siteId"), SiteCounts::new);
    }

    /** A site that a complete snapshot left out has nothing live, though the chunk that said so may be gone. */
    List<SiteCounts> suspects() {
        return sites.values().stream()
                .filter(site -> site.last() != null
                        && site.last().live() + site.last().late() > 0
                        && site.last().number() >= lastComplete)
                .toList();
    }

    List<Holding> holdings(Jvm jvm) {
        return sites.values().stream()
                .filter(site -> site.last() != null)
                .map(site -> {
                    SiteCounts.Snapshot last = site.last();
                    long live = last.number() >= lastComplete ? last.live() : 0;
                    Stack stack = jvm.stack(site.siteId());
                    return new Holding(
                            last.kind(),
                            stack,
                            live,
                            last.opened(),
                            last.isEstimate() || stack.frames().size() <= 1);
                })
                .toList();
    }

    /** The live counts of the sites with the highest peaks. */
    List<Timeline.Track> tracks(Jvm jvm) {
        return sites.values().stream()
                .filter(site -> site.last() != null)
                .map(site -> {
                    Series series = site.series();
                    series.add(
                            lastTime,
                            site.last().number() >= lastComplete ? site.last().live() : 0);
                    Stack stack = jvm.stack(site.siteId());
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
    long lastTime() {
        return lastTime;
    }

    /** The time of the last snapshot that saw a handle of this kind opened. */
    long lastOpen(String kind) {
        return lastOpens.getOrDefault(kind, lastTime);
    }

    List<Total> totals() {
        return totals.values().stream().map(Latest::value).toList();
    }

    Optional<Total> total(String kind) {
        return Optional.ofNullable(totals.get(kind)).map(Latest::value);
    }

    String noun(String kind) {
        return kinds.containsKey(kind) ? kinds.get(kind).noun() : kind + " handle";
    }

    String advice(String kind) {
        String advice = kinds.containsKey(kind) ? kinds.get(kind).advice() : "";
        return advice.isEmpty() ? "Close it on every path, in a finally block or with try-with-resources." : advice;
    }
}
