package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents.HandleHistory;
import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.analysis.trend.Series;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;

/** One site's live count over time. */
public final class SiteCounts {
    private static final int SAMPLES_FOR_BURSTS = 16;

    private static final Comparator<HandleSnapshot> BY_HEIGHT =
            Comparator.comparingLong(HandleSnapshot::live).thenComparingLong(HandleSnapshot::snapshot);

    private final long siteId;
    private final Series series = new Series();
    private final Series settled = new Series();
    private final Latest<HandleHistory> earliestHistory = new Latest<>();
    private HandleSnapshot first;
    private HandleSnapshot last;
    private HandleSnapshot highest;

    SiteCounts(long siteId) {
        this.siteId = siteId;
    }

    void add(HandleSnapshot snapshot) {
        series.add(snapshot.time(), snapshot.live());
        if (snapshot.settled() > 0) {
            settled.add(snapshot.time(), snapshot.settled());
        }
        boolean isHighest = highest == null || BY_HEIGHT.compare(snapshot, highest) > 0;
        highest = isHighest ? snapshot : highest;
        first = first == null || snapshot.snapshot() < first.snapshot() ? snapshot : first;
        last = last == null || snapshot.snapshot() > last.snapshot() ? snapshot : last;
    }

    void add(HandleHistory history) {
        earliestHistory.offer(-history.time(), history);
    }

    /** The snapshots, and before them what the agent remembered of chunks that are gone. */
    public Series series() {
        return earliestHistory.value() == null
                ? series.copy()
                : earliestHistory.value().before(series, 1);
    }

    /** {@code period} is the time between snapshots. A site's estimate jumps with each sample, which is no burst. */
    public Optional<Growth> growth(long until, long minRise, long period) {
        boolean isSteady = !last.isEstimate() || last.confirmed() >= SAMPLES_FOR_BURSTS;
        return growth(series ->
                isSteady ? Growth.findInCounts(series, until, minRise, period) : Growth.find(series, until, minRise));
    }

    /** The growth that led up to the {@link #highest} count. */
    public Optional<Growth> growthToHighest(long minRise) {
        return Growth.find(series().before(highest.time() + 1), 0, minRise);
    }

    /** The latest of the snapshots with the most live handles. */
    public HandleSnapshot highest() {
        return highest;
    }

    /** The growth that was under way at a time, if the handles are still live. */
    public Optional<Growth> growthAt(long time, long minRise) {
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
                || last.snapshot() - first.snapshot() < 4
                || last.confirmed() > first.confirmed();
    }

    public long siteId() {
        return siteId;
    }

    /** Null if only the history was recorded. */
    public HandleSnapshot last() {
        return last;
    }
}
