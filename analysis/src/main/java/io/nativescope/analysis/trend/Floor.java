package io.nativescope.analysis.trend;

import io.nativescope.terms.History.Bucket;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The lowest value of a series from a time to its end, which is what was never given back. A pool's floor is level, a
 * sawtooth's is that of its last tooth, and a leak's climbs.
 */
final class Floor {
    /** A rise that is this many times what ever fell back, in height or in length, is no part of that coming and going. */
    private static final double STANDS_OUT = 2.5;

    final long start;
    final long end;
    private final List<Bucket> buckets;
    private final long[] times;
    private final long[] lowestFrom;

    /** The series must not be empty. Its last value lasts to {@code until}. */
    Floor(List<Bucket> buckets, long until) {
        this.buckets = buckets;
        times = buckets.stream().mapToLong(Bucket::time).toArray();
        start = times[0];
        end = Math.max(until, times[times.length - 1]);
        lowestFrom = new long[times.length + 1];
        lowestFrom[times.length] = Long.MAX_VALUE;
        for (int i = times.length - 1; i >= 0; i--) {
            lowestFrom[i] = Math.min(lowestFrom[i + 1], buckets.get(i).low());
        }
    }

    long at(long time) {
        int ended = endedBy(time);
        return Math.min(
                lowestFrom[ended],
                ended == 0 ? Long.MAX_VALUE : buckets.get(ended - 1).last());
    }

    long rise(long from, long to) {
        return at(to) - at(from);
    }

    /** The highest value in a stretch of time. */
    long peak(long from, long to) {
        long peak = at(to);
        for (int i = Math.max(0, endedBy(from) - 1); i < endedBy(to); i++) {
            peak = Math.max(
                    peak,
                    times[i] < from ? buckets.get(i).last() : buckets.get(i).high());
        }
        return peak;
    }

    /** The lowest level that lasted for two values in a stretch of time, whatever came later. It is the highest of all if there is no such pair. */
    long trough(long from, long to) {
        return IntStream.range(Math.max(1, endedBy(from)), endedBy(to))
                .mapToLong(
                        i -> Math.max(buckets.get(i - 1).low(), buckets.get(i).low()))
                .min()
                .orElseGet(() -> peak(start, end));
    }

    int valuesAfter(long time) {
        return times.length - endedBy(time);
    }

    /** The longest time, before another, for which the value stayed at a level or above. */
    long longestAbove(long level, long before) {
        long lastBelow = start;
        long longest = 0;
        for (Bucket bucket : buckets.subList(0, endedBy(before))) {
            lastBelow = bucket.low() < level ? bucket.time() : lastBelow;
            longest = Math.max(longest, bucket.time() - lastBelow);
        }
        return longest;
    }

    /** The most that the value fell back in a stretch of time. */
    long deepestFall(long from, long to) {
        long peak = Long.MIN_VALUE;
        long fall = 0;
        for (Bucket bucket : buckets.subList(endedBy(from - 1), Math.min(times.length, endedBy(to - 1) + 1))) {
            // Within a bucket, only the last value is known to have come after the highest.
            fall = Math.max(fall, Math.max(Math.max(peak, bucket.low()) - bucket.low(), bucket.high() - bucket.last()));
            peak = Math.max(peak, bucket.high());
        }
        return fall;
    }

    /** The times after this one at which the floor rises. */
    long[] climbsAfter(long time) {
        return Arrays.stream(times, endedBy(time), times.length)
                .filter(each -> rise(each - 1, each) > 0)
                .toArray();
    }

    /** The last moment, up to {@code latest}, before the floor turned upwards. It is {@code from} if the climb has no such knee. */
    long knee(long from, long latest) {
        double slope = (double) rise(from, end) / (end - from);
        long knee = from;
        double deepest = rise(from, end) / 8.0;
        for (long time : climbsAfter(from)) {
            // A quiet site's floor is level right up to its next value.
            double depth = slope * (time - 1 - from) - rise(from, time - 1);
            if (time <= latest && depth > deepest) {
                deepest = depth;
                knee = time - 1;
            }
        }
        // A floor that was level for a while after that began to climb only with its last such value.
        return Math.max(knee, times[Math.max(0, endedBy(climbsAfter(knee)[0]) - 2)]);
    }

    /** When a steady climb began whose first rise was recorded just after a knee. That rise took as long as the next, but began no earlier than the value before it. */
    long beginning(long knee) {
        long[] climbs = climbsAfter(knee);
        long before = times[Math.max(0, endedBy(knee) - 1)];
        return climbs.length < 2 ? knee : Math.min(knee, Math.max(before, 2 * climbs[0] - climbs[1]));
    }

    /** Whether the climb since a time stands out from all that rose and fell back before it, such as earlier batches. */
    boolean isUnlikeEarlier(long since) {
        long base = at(since);
        long rise = rise(since, end);
        long lastLow = start;
        long longestHigh = 0;
        for (Bucket bucket : buckets.subList(0, endedBy(since))) {
            boolean isLow = bucket.high() <= base + rise / 16;
            longestHigh = isLow ? longestHigh : Math.max(longestHigh, bucket.time() - lastLow);
            lastLow = isLow ? bucket.time() : lastLow;
        }
        // Among many values a few will rise in a row by chance, so a few must make up most of the series.
        long earlier = climbsAfter(since).length < 2 * Growth.MIN_POINTS ? (since - start) / 2 : longestHigh;
        return rise > STANDS_OUT * deepestFall(start, since + 1) || end - since > STANDS_OUT * earlier;
    }

    private int endedBy(long time) {
        int found = Arrays.binarySearch(times, time);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
