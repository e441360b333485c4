package io.nativescope.analysis.trend;

import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Series.Slice;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A rise that keeps going. It is judged on the floor, the lowest value from a time to the end, because that is what was
 * never given back: a pool's floor is level, and a sawtooth's falls with each tooth.
 */
public record Growth(long from, long to, Duration over) {
    private static final int STEPS = 8;
    public static final int MIN_POINTS = 6;

    /** Looks in the whole series, then in its last half and its last quarter, for a leak that began late. */
    public static Optional<Growth> find(Series series, long until, long minRise) {
        List<Slice> slices = series.slices(until);
        List<Point> points = series.points();
        for (int length = slices.size(), tries = 0; length > STEPS && tries < 3; length /= 2, tries++) {
            int first = slices.size() - length;
            long since = slices.get(first).time();
            if (points.stream().filter(point -> point.time() >= since).count() >= MIN_POINTS) {
                Optional<Growth> growth = judge(slices, first, minRise);
                if (growth.isPresent()) {
                    return growth;
                }
            }
        }
        return Optional.empty();
    }

    /**
     * For a count of handles, which is exact enough for two more shapes: a leak after an early burst has drained, and one
     * that comes in bursts. {@code period} is the time between snapshots.
     */
    public static Optional<Growth> findInCounts(Series series, long until, long minRise, long period) {
        List<Slice> slices = series.slices(until);
        return find(series, until, minRise)
                .or(() -> series.points().size() < 2 * MIN_POINTS ? Optional.empty() : afterDrain(slices, minRise))
                .or(() -> Bursts.find(slices, minRise, period));
    }

    private static Optional<Growth> afterDrain(List<Slice> slices, long minRise) {
        int third = slices.size() / 3;
        boolean drained = third > STEPS
                && slices.subList(0, third).stream()
                        .anyMatch(slice -> slice.high() > 2 * slices.get(third).high());
        return drained ? judge(slices.subList(third, slices.size()), 0, minRise) : Optional.empty();
    }

    private static Optional<Growth> judge(List<Slice> slices, int first, long minRise) {
        int last = slices.size() - 1;
        long[] floor = new long[STEPS + 1];
        for (int step = 0; step <= STEPS; step++) {
            floor[step] = slices.subList(first + (last - first) * step / STEPS, last + 1).stream()
                    .mapToLong(Slice::low)
                    .min()
                    .orElseThrow();
        }
        long earlierPeak = slices.subList(0, first + (last - first) / 4 + 1).stream()
                .mapToLong(Slice::high)
                .max()
                .orElseThrow();
        long rise = floor[STEPS] - floor[0];
        boolean aboveNoise = rise >= minRise && floor[STEPS - 2] > earlierPeak;
        boolean inEveryQuarter = IntStream.rangeClosed(2, STEPS).allMatch(step -> floor[step] > floor[step - 2]);
        // A quarter at the mean pace would bring rise / 4. Less than half of that, lately, is a warm-up levelling off.
        boolean keepsPace = 8 * Math.min(floor[STEPS] - floor[STEPS - 2], floor[STEPS - 1] - floor[STEPS - 3]) >= rise;
        Duration over =
                Duration.ofMillis(slices.get(last).time() - slices.get(first).time());
        // Over a short time a filling cache looks like a leak too, but it rose much faster just before.
        boolean isTail = floor[0] - slices.get(Math.max(0, 2 * first - last)).low() > 2 * rise;
        return aboveNoise && inEveryQuarter && keepsPace && !isTail
                ? Optional.of(new Growth(floor[0], floor[STEPS], over))
                : Optional.empty();
    }

    /** Another series over the same time, which ends with that series. */
    public List<Point> during(Series other) {
        List<Point> points = other.points();
        return points.stream()
                .filter(point -> point.time() >= points.get(points.size() - 1).time() - over.toMillis())
                .toList();
    }

    public String inBytes() {
        return Words.bytes(from) + " and then " + Words.bytes(to) + ", " + Words.duration(over) + " later";
    }

    public long rise() {
        return to - from;
    }

    public double perSecond() {
        return rise() * 1000.0 / over.toMillis();
    }
}
