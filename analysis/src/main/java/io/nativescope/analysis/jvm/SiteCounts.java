package io.nativescope.analysis;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One site's live count over time. */
final class SiteCounts {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

    record Snapshot(
            long number,
            String kind,
            long opened,
            long live,
            long confirmed,
            long lost,
            long forgotten,
            long late,
            long confirmedLate,
            long size,
            Duration oldestAge,
            String examples) {
        boolean isEstimate() {
            return confirmed < live || confirmedLate < late;
        }
    }

    private record History(long start, long slice, String ranges) {}

    private final long siteId;
    private final Series series = new Series();
    private final Series settled = new Series();
    private final Latest<History> earliestHistory = new Latest<>();
    private Snapshot first;
    private Snapshot last;

    SiteCounts(long siteId) {
        this.siteId = siteId;
    }

    void addSnapshot(Event event) {
        Snapshot snapshot = new Snapshot(
                event.number("snapshot"),
                event.text("kind"),
                event.number("opened"),
                event.number("live"),
                event.number("confirmed"),
                event.number("lost"),
                event.number("forgotten"),
                event.number("late"),
                event.number("confirmedLate"),
                event.number("liveSize"),
                Duration.ofNanos(event.nanos("oldestAge")),
                event.text("examples"));
        series.add(event.time(), snapshot.live());
        if (event.number("settled") > 0) {
            settled.add(event.time(), event.number("settled"));
        }
        first = first == null || snapshot.number() < first.number() ? snapshot : first;
        last = last == null || snapshot.number() > last.number() ? snapshot : last;
    }

    void addHistory(Event event) {
        long start = event.time() - event.nanos("span") / 1_000_000;
        earliestHistory.offer(
                -event.time(), new History(start, event.nanos("slice") / 1_000_000, event.text("ranges")));
    }

    /** The snapshots, and before them what the agent remembered of chunks that are gone. */
    Series series() {
        Series whole = series.copy();
        History history = earliestHistory.value();
        if (history != null) {
            Matcher range = RANGE.matcher(history.ranges());
            for (long time = history.start();
                    range.find() && time + history.slice() < series.start();
                    time += history.slice()) {
                whole.add(time, Long.parseLong(range.group(1)));
                whole.add(time + history.slice() - 1, Long.parseLong(range.group(2)));
            }
        }
        return whole;
    }

    Optional<Growth> growth(long until, long minRise) {
        return growth(series -> Growth.find(series, until, minRise));
    }

    /** The growth that was under way at a time, if the handles are still live. */
    Optional<Growth> growthAt(long time, long minRise) {
        return growth(series -> Growth.find(series.before(time), 0, minRise))
                .filter(found -> last.live() >= found.to());
    }

    /** Beside a busy pool, the estimate of young handles is noise that can hide a slow leak. That of old ones is not. */
    private Optional<Growth> growth(Function<Series, Optional<Growth>> finder) {
        return finder.apply(series())
                .or(() -> finder.apply(settled).filter(found -> last.live() >= found.to()))
                .filter(found -> hasOwnGrowth() && !isTurningOver(found));
    }

    /** A pool's estimate, made from a few samples, can rise by chance. A leak's early samples would still be live. */
    private boolean isTurningOver(Growth growth) {
        return last.isEstimate()
                && !last.oldestAge().isZero()
                && last.oldestAge().compareTo(growth.over().dividedBy(2)) < 0;
    }

    /** An estimate can rise because of another site's unsampled handles. Then nothing more is seen to come from here. */
    private boolean hasOwnGrowth() {
        return last.confirmed() == last.live()
                || last.number() - first.number() < 4
                || last.confirmed() > first.confirmed();
    }

    long siteId() {
        return siteId;
    }

    /** Null if only the history was recorded. */
    Snapshot last() {
        return last;
    }
}
