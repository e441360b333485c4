package io.nativescope.analysis.site;

import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.event.SiteSnapshot;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Series;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Decides whether a site grows, in handles or in bytes.
 *
 * @param until the time of the JVM's last snapshot
 * @param period the time between snapshots, in milliseconds
 */
public record GrowthJudge(long until, long period) {
    /** With fewer, an estimate jumps with each sample. */
    private static final int ENOUGH_SAMPLES = 16;

    private static final int QUARTERS = 4;

    /** {@code total} gives series whose sum is all of the site's kind, or of its library. */
    public Optional<Growth> growth(SiteSeries<?> site, long minRise, Supplier<List<Series>> total) {
        SiteSnapshot last = site.last();
        // A jump of an estimate is no burst, and neither is one large block.
        boolean showsBursts = !last.isInBytes() && (!last.isEstimate() || last.samples() >= ENOUGH_SAMPLES);
        return find(
                        site,
                        series -> showsBursts
                                ? Growth.findInCounts(series, until, minRise, period)
                                : Growth.find(series, until, minRise))
                .filter(growth -> !staysLevel(total.get(), growth, last.isInBytes()));
    }

    /** The growth that was under way at a time, if what it brought is still live. */
    public Optional<Growth> growthAt(SiteSeries<?> site, long time, long minRise) {
        return find(site, series -> Growth.find(series.before(time), 0, minRise))
                .filter(growth -> site.last().level() >= growth.to());
    }

    /** The growth that led up to the site's highest level. */
    public Optional<Growth> growthToHighest(SiteSeries<?> site, long minRise) {
        return Growth.find(site.series().before(site.highest().time() + 1), 0, minRise);
    }

    /** Whether all that is live came in the second half of the growth. In a leak, the early ones would still be live. */
    public static boolean isTurningOver(SiteSnapshot last, Growth growth) {
        return last.oldestAge().compareTo(growth.over().dividedBy(2)) < 0;
    }

    /** Beside a busy pool, the estimate of young handles is noise that can hide a slow leak. That of old ones is not. */
    private static Optional<Growth> find(SiteSeries<?> site, Function<Series, Optional<Growth>> finder) {
        return finder.apply(site.series())
                .or(() -> finder.apply(site.settled())
                        .filter(growth -> site.last().level() >= growth.to()))
                .filter(growth -> !roseByChance(site.last(), growth) && hasOwnGrowth(site));
    }

    /** A pool's estimate, made from a few samples, can rise by chance. Some recordings give no age for handles. */
    private static boolean roseByChance(SiteSnapshot last, Growth growth) {
        boolean hasAge = last.isInBytes() || !last.oldestAge().isZero();
        return last.isEstimate() && hasAge && isTurningOver(last, growth);
    }

    /**
     * A kind's handles that have no record are shared out among its sites, so an estimate can rise because of another site. Then
     * this one gains no samples. Neither does a leak in a full ledger, but that has many, and its opens rise with its estimate.
     */
    private static boolean hasOwnGrowth(SiteSeries<?> site) {
        if (!(site.first() instanceof HandleSnapshot first && site.last() instanceof HandleSnapshot last)) {
            return true;
        }
        boolean goesOnOpening = 2 * (last.opened() - first.opened()) > Math.max(0, last.live() - first.live());
        return last.confirmed() == last.live()
                || last.snapshot() - first.snapshot() < 4
                || last.confirmed() > first.confirmed()
                || last.confirmed() >= ENOUGH_SAMPLES && goesOnOpening;
    }

    /**
     * Whether the total stayed level while one site grew. Then that site only took the place of others, as in a cache that is filled
     * on one line and refreshed on another, or a pool that was filled before an attach. Handles do so one for one. New blocks may
     * be smaller than the old, so a total of bytes may also fall.
     */
    private boolean staysLevel(List<Series> total, Growth growth, boolean mayFall) {
        long over = growth.over().toMillis();
        long since = until - over * (QUARTERS - 1) / QUARTERS;
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;
        long change = 0;
        for (int quarter = QUARTERS - 1; quarter >= 0; quarter--) {
            long time = until - over * quarter / QUARTERS;
            long level = total.stream().mapToLong(part -> part.at(time)).sum();
            lowest = Math.min(lowest, level);
            highest = Math.max(highest, level);
            change = Math.max(change, mayFall ? level - lowest : highest - lowest);
        }
        return total.stream().anyMatch(part -> part.start() <= since) && change < growth.rise() / 5;
    }
}
