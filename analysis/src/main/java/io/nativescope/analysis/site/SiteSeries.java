package io.nativescope.analysis.site;

import io.nativescope.analysis.event.Past;
import io.nativescope.analysis.event.SiteSnapshot;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.analysis.trend.Series;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One site's live handles, or live bytes, over time. */
public final class SiteSeries<S extends SiteSnapshot> {
    private static final Comparator<SiteSnapshot> BY_HEIGHT =
            Comparator.comparingLong(SiteSnapshot::level).thenComparingLong(SiteSnapshot::sequence);

    private final Series levels = new Series();
    private final Series settled = new Series();
    private final Latest<Past> earliestHistory = new Latest<>();
    private S first;
    private S last;
    private S highest;
    private final long from;

    /** The latest from before the window, or null. */
    private S beforeWindow;

    SiteSeries(long from) {
        this.from = from;
    }

    void add(S snapshot) {
        levels.add(snapshot.time(), snapshot.level());
        if (snapshot.settled() > 0) {
            settled.add(snapshot.time(), snapshot.settled());
        }
        highest = highest == null || BY_HEIGHT.compare(snapshot, highest) > 0 ? snapshot : highest;
        first = first == null || snapshot.sequence() < first.sequence() ? snapshot : first;
        last = last == null || snapshot.sequence() > last.sequence() ? snapshot : last;
        if (snapshot.time() < from && (beforeWindow == null || snapshot.sequence() > beforeWindow.sequence())) {
            beforeWindow = snapshot;
        }
    }

    void add(Past history) {
        earliestHistory.offer(-history.time(), history);
    }

    /** The snapshots, and before them what is known of the time that they do not cover. */
    public Series series() {
        Past history = earliestHistory.value();
        if (first.isInBytes() && (history == null || history.time() > first.time())) {
            // A site of blocks is first written when it has become large. It held nothing before its oldest block.
            Series whole = levels.copy();
            whole.add(first.time() - first.oldestAge().toMillis() - 1, 0);
            return whole;
        }
        return levels.after(history == null ? List.of() : history.buckets(first.isInBytes()));
    }

    Series settled() {
        return settled;
    }

    S first() {
        return first;
    }

    public S last() {
        return last;
    }

    /** The latest of the snapshots with the highest level. */
    public S highest() {
        return highest;
    }

    public long siteId() {
        return last.siteId();
    }

    /** What held as the window began, if the site was known by then. */
    public Optional<S> beforeWindow() {
        return Optional.ofNullable(beforeWindow);
    }

    /** How much of what one of its snapshots has left, live or to the collector, the site had before the window. It is 1 at most. */
    public double partBeforeWindow(SiteSnapshot later) {
        return beforeWindow()
                .map(before -> Math.min(
                        1, (double) (before.level() + before.late()) / Math.max(1, later.level() + later.late())))
                .orElse(0.0);
    }
}
