package io.nativescope.analysis.trend;

import java.util.Optional;
import java.util.stream.IntStream;

/** Finds a leak under spikes that dwarf it, such as a nightly job's: the lowest values of equal stretches of time climb evenly. */
final class Troughs {
    private static final int STRETCHES = 8;
    /** No step is further from the mean than this factor. */
    private static final int UNEVENNESS = 2;

    /** With fewer, the values may catch a sawtooth a little later each time. */
    private static final int LEAST_VALUES = 6 * STRETCHES;

    private Troughs() {}

    static Optional<Growth> find(Floor floor, long start, long minRise) {
        if (floor.valuesAfter(start) < LEAST_VALUES) {
            return Optional.empty();
        }
        long length = floor.end - start;
        long[] lows = IntStream.range(0, STRETCHES)
                .mapToLong(i -> floor.trough(start + length * i / STRETCHES, start + length * (i + 1) / STRETCHES))
                .toArray();
        long rise = lows[STRETCHES - 1] - lows[0];
        boolean isEven = IntStream.range(1, STRETCHES)
                .mapToLong(i -> (STRETCHES - 1) * (lows[i] - lows[i - 1]))
                .allMatch(step -> UNEVENNESS * step >= rise && step <= UNEVENNESS * rise);
        // A sawtooth has no level at which it rests.
        boolean rests = IntStream.range(0, STRETCHES)
                .allMatch(i -> 2 * (lows[i] - floor.at(start + length * i / STRETCHES)) < rise);
        // A fall at either end may be that of a batch, which also climbs evenly.
        boolean hasSpikes = 2 * floor.deepestFall(start + length / 4, floor.end - length / 4) > rise;
        return rise >= minRise
                        && isEven
                        && rests
                        && hasSpikes
                        && floor.longestAbove(lows[STRETCHES - 1], start) < length / STRETCHES
                ? Optional.of(new Growth(lows[0], lows[STRETCHES - 1] + rise / (STRETCHES - 1), start, floor.end))
                : Optional.empty();
    }
}
