package io.nativescope.analysis.trend;

import io.nativescope.analysis.text.Words;
import io.nativescope.terms.History.Bucket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A rise of the {@link Floor} that began at {@code since} and still goes on at {@code until}. */
public record Growth(long from, long to, long since, long until) {
    public static final int MIN_POINTS = 6;

    private static final int STEPS = 8;

    /** Looks at the whole series, and then at ever shorter stretches before its end, for a leak that began late. */
    public static Optional<Growth> find(Series series, long until, long minRise) {
        return floor(series, until, minRise).flatMap(floor -> gradual(floor, minRise));
    }

    /** For a count of handles, which is exact enough to show a leak that comes in bursts too. {@code period} is the time between snapshots. */
    public static Optional<Growth> findInCounts(Series series, long until, long minRise, long period) {
        return floor(series, until, minRise)
                .flatMap(floor -> gradual(floor, minRise)
                        .or(() -> inLongestWindow(floor, start -> Bursts.find(floor, start, minRise, period))));
    }

    private static Optional<Growth> gradual(Floor floor, long minRise) {
        return inLongestWindow(
                floor,
                start -> steady(floor, start, minRise)
                        .or(() -> Troughs.find(floor, start, minRise)
                                .filter(found -> !isTail(floor, start, found.rise()))));
    }

    private static Optional<Floor> floor(Series series, long until, long minRise) {
        List<Bucket> buckets = series.buckets();
        return Optional.of(buckets)
                .filter(all -> !all.isEmpty())
                .map(all -> new Floor(all, until))
                .filter(floor -> floor.end > floor.start && floor.rise(floor.start - 1, floor.end) >= minRise);
    }

    /** The windows have fixed lengths, 1, 1.5, 2, 3, 4, 6 and so on, so that an old JVM is judged as quickly as a young one. */
    private static Optional<Growth> inLongestWindow(Floor floor, LongFunction<Optional<Growth>> judge) {
        long life = floor.end - floor.start;
        LongStream lengths = LongStream.iterate(
                        Long.highestOneBit(life), length -> length > STEPS, length -> length / 2)
                .flatMap(length -> LongStream.of(length * 3 / 2, length))
                .filter(length -> length < life);
        return LongStream.concat(LongStream.of(life), lengths)
                .mapToObj(length -> judge.apply(floor.end - length))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<Growth> steady(Floor floor, long start, long minRise) {
        long length = floor.end - start;
        long[] level = IntStream.rangeClosed(0, STEPS)
                .mapToLong(step -> floor.at(start + length * step / STEPS))
                .toArray();
        long noise = floor.deepestFall(start, floor.end);
        long rise = level[STEPS] - level[0];
        // Among many windows, one will find a rise in mere noise.
        if (rise < Math.max(minRise, start == floor.start ? 0 : 2 * noise + 1)
                || !keepsPace(floor, start, level, noise)
                || !isGradual(floor, start, rise)
                || level[STEPS - 2] <= floor.peak(start, start + length / 4)
                || isTail(floor, start, rise)) {
            return Optional.empty();
        }
        long since = floor.knee(Math.max(floor.start, start - length), start + length / 4);
        return floor.isUnlikeEarlier(since) ? Optional.of(of(floor, floor.beginning(since))) : Optional.empty();
    }

    /** Every quarter must bring a part of the rise. Less than half of its share, lately, is a warm-up that is levelling off. */
    private static boolean keepsPace(Floor floor, long start, long[] level, long noise) {
        long rise = level[STEPS] - level[0];
        // Beside a busy pool the floor rests by chance, and the peaks may show that the climb went on.
        boolean isNoisy = Math.min(level[0], rise / 2) > noise && 4 * (level[STEPS] - level[STEPS / 2]) > rise;
        IntToLongFunction peak = step -> floor.peak(start, start + (floor.end - start) * step / STEPS);
        return IntStream.rangeClosed(2, STEPS).allMatch(step -> {
            long ofFloor = level[step] - level[step - 2];
            long quarter = isNoisy
                    ? Math.max(ofFloor, (ofFloor + peak.applyAsLong(step) - peak.applyAsLong(step - 2)) / 2)
                    : ofFloor;
            return quarter > 0 && (step < STEPS - 1 ? 16 * quarter + 8 * noise : 8 * quarter) >= rise;
        });
    }

    /** One jump, as when a buffer is made or a table is flushed, is no trend, whatever little rises come around it. */
    private static boolean isGradual(Floor floor, long start, long rise) {
        long[] climbs = floor.climbsAfter(start);
        return climbs.length >= MIN_POINTS - 1
                && LongStream.of(climbs).allMatch(time -> 2 * floor.rise(time - 1, time) <= rise);
    }

    /** Over a short time a filling cache looks like a leak too. But it rose much faster just before, or it has been rising for so
     * long that a longer window would have shown a steady pace.
     */
    private static boolean isTail(Floor floor, long start, long rise) {
        long length = floor.end - start;
        return floor.rise(start - length, start) > 2 * rise
                || start - 3 * length > floor.start && floor.rise(start - 3 * length, start - length) > rise / 2;
    }

    static Growth of(Floor floor, long since) {
        return new Growth(floor.at(since), floor.at(floor.end), since, floor.end);
    }

    public Duration over() {
        return Duration.ofMillis(until - since);
    }

    /** How much another series rose in the same time. */
    public long riseOf(Series other) {
        return other.last() - firstOf(other);
    }

    /** The same, but up to the other's highest value. */
    public long climbOf(Series other) {
        return other.peakSince(since) - firstOf(other);
    }

    /** The most that it fell back in the same time. */
    public long fallOf(Series other) {
        return other.buckets().isEmpty() ? 0 : new Floor(other.buckets(), until).deepestFall(since, until + 1);
    }

    /** Its second half, as if its pace had been even. What a JVM gains as it starts lies before that. */
    public Growth lately() {
        return new Growth((from + to) / 2, to, (since + until) / 2, until);
    }

    private long firstOf(Series other) {
        return other.buckets().stream()
                .filter(bucket -> bucket.time() >= since)
                .findFirst()
                .map(Bucket::last)
                .orElse(other.last());
    }

    /** The same growth in bytes, for things of this size. */
    public Growth times(double size) {
        return new Growth(Math.round(from * size), Math.round(to * size), since, until);
    }

    /** As in "growing 5/s (from 20 to 170 in 30 s)". */
    public String inCounts() {
        return "growing " + Words.rate(perSecond()) + " (from " + Words.number(from) + " to " + Words.number(to)
                + " in " + Words.duration(over()) + ')';
    }

    public String inBytes() {
        return Words.bytes(from) + " and then " + Words.bytes(to) + ", " + Words.duration(over()) + " later";
    }

    public long rise() {
        return to - from;
    }

    public double perSecond() {
        return rise() * 1000.0 / (until - since);
    }
}
