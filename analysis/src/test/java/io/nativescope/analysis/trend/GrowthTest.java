package io.nativescope.analysis.trend;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tries the rule on seeded families of shapes. The rates that it prints are those in the manual. */
class GrowthTest {
    private static final int TRIALS = 1000;
    private static final long DEFAULT_PERIOD = 10_000;
    private static final long MINUTE = 60_000;

    enum Shape {
        STEADY_LEAK(true, (random, size) -> time -> size * time),
        LEAK_BESIDE_A_POOL(true, (random, size) -> time -> size * (3 + time + 0.1 * random.nextDouble())),
        LEAK_IN_BURSTS(true, (random, size) -> {
            int bursts = 10 + random.nextInt(20);
            return time -> size * Math.floor(time * bursts);
        }),
        LEAK_THAT_STARTS_IN_THE_FIRST_HALF(true, (random, size) -> {
            double start = 0.45 * random.nextDouble();
            return time -> size * (1 + Math.max(0, time - start));
        }),
        LEAK_UNDER_A_SAWTOOTH(true, (random, size) -> {
            int teeth = 10 + random.nextInt(10);
            return time -> size * (time + 0.15 * (time * teeth % 1));
        }),
        LEAK_IN_A_FEW_BURSTS(true, (random, size) -> {
            double bursts = 3.2 + 6 * random.nextDouble();
            return time -> size * (1 + Math.floor(time * bursts));
        }),
        LEAK_ON_AND_OFF(true, (random, size) -> {
            double cycles = 3 + 3 * random.nextDouble();
            double on = 0.3 + 0.3 * random.nextDouble();
            return time -> size * (Math.floor(time * cycles) + Math.min(1, time * cycles % 1 / on));
        }),
        LEAK_AFTER_A_DRAINED_BURST(true, (random, size) -> {
            double end = 0.1 + 0.15 * random.nextDouble();
            return time -> size * (time + (time < end ? 3 : 0));
        }),
        WARM_UP_IN_STAGES(false, (random, size) -> {
            double stage = 0.05 + 0.1 * random.nextDouble();
            return time -> size * Math.min(4, 1 + Math.floor(time / stage));
        }),
        POOL(false, (random, size) -> time -> size * (0.5 + random.nextDouble())),
        WARM_UP(false, (random, size) -> {
            double end = 0.05 + 0.7 * random.nextDouble();
            return time -> size * (Math.min(1, time / end) + 0.05 * random.nextDouble());
        }),
        FILLING_CACHE(false, (random, size) -> {
            double pace = 4 + 16 * random.nextDouble();
            return time -> size * (1 - Math.exp(-pace * time));
        }),
        SAWTOOTH(false, (random, size) -> {
            double teeth = 1.2 + 10 * random.nextDouble();
            return time -> size * (time * teeth % 1);
        });

        final boolean leaks;
        final BiFunction<Random, Integer, DoubleUnaryOperator> maker;

        Shape(boolean leaks, BiFunction<Random, Integer, DoubleUnaryOperator> maker) {
            this.leaks = leaks;
            this.maker = maker;
        }
    }

    @ParameterizedTest
    @EnumSource
    void tellsLeaksFromTheirLookalikes(Shape shape) {
        assertThat(wrongVerdicts(shape, 1000)).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void tellsThemApartAtTheDefaultPeriod(Shape shape) {
        assertThat(wrongVerdicts(shape, DEFAULT_PERIOD)).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 15, 360, 10_080})
    void aLeakIsNamedWithinAMinuteHoweverLongTheHealthyTime(long healthyMinutes) {
        long leakStart = healthyMinutes * MINUTE;
        Series series = new Series();
        long time = 0;
        do {
            time += DEFAULT_PERIOD;
            series.add(time, 20 + Math.max(0, time - leakStart) / 200);
        } while (time <= leakStart
                || time <= leakStart + 10 * MINUTE
                        && Growth.findInCounts(series, time, 10, DEFAULT_PERIOD).isEmpty());
        Duration delay = Duration.ofMillis(time - leakStart);
        System.out.println("After " + healthyMinutes + " healthy minutes: called growth in " + delay);

        assertThat(delay).isLessThanOrEqualTo(Duration.ofMinutes(1));
    }

    @Test
    void aLeakUnderSpikesThatDwarfItStaysNamed() {
        Series series = new Series();
        for (long time = 0; time < 120 * MINUTE; time += DEFAULT_PERIOD) {
            series.add(time, 10 * time / MINUTE + (time % (10 * MINUTE) < MINUTE ? 300 : 0));
            assertThat(time < 15 * MINUTE || Growth.find(series, time, 32).isPresent())
                    .as("after " + time + " ms")
                    .isTrue();
        }
    }

    private static int wrongVerdicts(Shape shape, long period) {
        Random random = new Random(shape.ordinal());
        int named = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            DoubleUnaryOperator live = shape.maker.apply(random, 200 + random.nextInt(20_000));
            int snapshots = 30 + random.nextInt(600);
            long start = random.nextInt(1 << 30);
            Series series = new Series();
            for (int i = 1; i <= snapshots; i++) {
                series.add(start + period * i, (long) live.applyAsDouble((double) i / snapshots));
            }
            named += Growth.findInCounts(series, start + period * snapshots, 10, period)
                            .isPresent()
                    ? 1
                    : 0;
        }
        System.out.println(shape + ", every " + period + " ms: called growth in " + named + " of " + TRIALS);
        return shape.leaks ? TRIALS - named : named;
    }
}
