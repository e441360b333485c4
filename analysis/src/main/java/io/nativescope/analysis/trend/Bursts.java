package io.nativescope.analysis.trend;

import io.nativescope.analysis.trend.Series.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds a leak that comes and goes: the floor climbs a staircase. A warm-up in stages has one too, but its steps shrink, or
 * it has been level for longer than it ever paused.
 */
final class Bursts {
    private static final int LEAST_STEPS = 3;

    /** A stretch in which the floor is level, up to the slice {@code last}. */
    private record Pause(int last, long floor, long millis) {}

    private Bursts() {}

    static Optional<Growth> find(List<Slice> slices, long minRise, long period) {
        if (slices.isEmpty()) {
            return Optional.empty();
        }
        long end = slices.get(slices.size() - 1).time();
        long span = end - slices.get(0).time();
        long[] floor = floor(slices);
        List<Pause> pauses = pauses(slices, floor, Math.max(span / 16, 2 * period));
        // A last step may be under way, and counts with the height that it has reached.
        List<Long> levels = Stream.concat(pauses.stream().map(Pause::floor), Stream.of(floor[floor.length - 1]))
                .distinct()
                .toList();
        if (levels.size() < LEAST_STEPS || levels.get(0) == 0) {
            return Optional.empty();
        }
        long top = levels.get(levels.size() - 1);
        long meanStep = top / levels.size();
        long longest = pauses.stream()
                .filter(pause -> pause.floor() < top)
                .mapToLong(Pause::millis)
                .max()
                .orElseThrow();
        Pause last = pauses.get(pauses.size() - 1);
        boolean goesOn = last.floor() < top || 4 * (last.millis() - period) <= 5 * longest;
        boolean keepsPace = 2 * (top - levels.get(levels.size() - 2)) >= meanStep
                || levels.size() > LEAST_STEPS
                        && last.floor() < top
                        && 2 * (last.floor() - levels.get(levels.size() - 3)) >= meanStep;
        long earlyPeak = slices.subList(0, pauses.get(0).last() + 1).stream()
                .mapToLong(Slice::high)
                .max()
                .orElseThrow();
        boolean aboveNoise = meanStep >= minRise && levels.get(levels.size() - 2) > earlyPeak;
        return goesOn && keepsPace && aboveNoise
                ? Optional.of(new Growth(floor[0], top, Duration.ofMillis(span)))
                : Optional.empty();
    }

    /** For each slice, the lowest value from there to the end. */
    private static long[] floor(List<Slice> slices) {
        long[] floor = new long[slices.size()];
        for (int i = floor.length - 1; i >= 0; i--) {
            floor[i] = Math.min(slices.get(i).low(), i + 1 < floor.length ? floor[i + 1] : Long.MAX_VALUE);
        }
        return floor;
    }

    private static List<Pause> pauses(List<Slice> slices, long[] floor, long leastMillis) {
        List<Pause> pauses = new ArrayList<>();
        int first = 0;
        for (int next = 1; next <= floor.length; next++) {
            if (next == floor.length || floor[next] > floor[first]) {
                long millis = slices.get(next - 1).time() - slices.get(first).time();
                if (millis >= leastMillis) {
                    pauses.add(new Pause(next - 1, floor[first], millis));
                }
                first = next;
            }
        }
        return pauses;
    }
}
