package io.nativescope.analysis.trend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Simulated programs that are hard to tell from their opposites. Each number is the most wrong
 * verdicts that the manual admits to, in a thousand trials.
 */
class SimulatedShapesTest {
    private static final int TRIALS = 1000;

    /** Makes a program's live count at each of so many snapshots. */
    private interface Simulation {
        long[] run(Random random, int snapshots);
    }

    enum Shape {
        LEAK_ON_RANDOM_ERRORS(1, (random, snapshots) -> {
            double rate = 0.5 + 5 * random.nextDouble();
            return sum(snapshots, i -> poisson(random, rate));
        }),
        LEAK_IN_RANDOM_STORMS(
                19,
                (random, snapshots) ->
                        sum(snapshots, i -> random.nextDouble() < 12.0 / snapshots ? 20L + random.nextInt(200) : 0)),
        LEAK_THAT_FOLLOWS_THE_LOAD(8, (random, snapshots) -> {
            double days = 2 + 4 * random.nextDouble();
            return sum(snapshots, i -> poisson(random, 5 + 5 * Math.sin(2 * Math.PI * days * i / snapshots)));
        }),
        LEAK_THAT_SPEEDS_UP(0, (random, snapshots) -> sum(snapshots, i -> poisson(random, 20.0 * i / snapshots))),
        LEAK_BESIDE_REQUESTS_IN_FLIGHT(3, (random, snapshots) -> {
            long[] live = sum(snapshots, i -> poisson(random, 3));
            Arrays.setAll(live, i -> live[i] + poisson(random, 100));
            return live;
        }),
        SESSIONS_THAT_EXPIRE(16, (random, snapshots) -> {
            int lifetime = 2 + random.nextInt(snapshots / 2);
            long[] begun = sum(snapshots, i -> poisson(random, 20));
            return IntStream.range(0, snapshots)
                    .mapToLong(i -> begun[i] - (i < lifetime ? 0 : begun[i - lifetime]))
                    .toArray();
        }),
        POOL_THAT_KEEPS_ITS_PEAK(5, (random, snapshots) -> {
            long[] live = IntStream.range(0, snapshots)
                    .mapToLong(i -> poisson(random, 200))
                    .toArray();
            Arrays.parallelPrefix(live, Math::max);
            return live;
        }),
        CACHE_OF_POPULAR_KEYS(0, (random, snapshots) -> {
            int capacity = 100 + random.nextInt(400);
            Set<Long> keys = new HashSet<>();
            long[] live = new long[snapshots];
            for (int i = 0; i < snapshots; i++) {
                random.doubles(5000 / snapshots).forEach(draw -> keys.add((long) Math.pow(2000, draw)));
                live[i] = Math.min(capacity, keys.size());
            }
            return live;
        }),
        QUEUE_THAT_WANDERS(3, (random, snapshots) -> {
            long[] live = new long[snapshots];
            for (int i = 1; i < snapshots; i++) {
                live[i] = Math.max(0, live[i - 1] + poisson(random, 50) - poisson(random, 52));
            }
            return live;
        }),
        BATCHES_OF_RANDOM_LENGTH(28, (random, snapshots) -> {
            long[] live = new long[snapshots];
            for (int i = 1; i < snapshots; i++) {
                live[i] = random.nextDouble() < 8.0 / snapshots ? 0 : live[i - 1] + poisson(random, 10);
            }
            return live;
        });

        final int mostWrong;
        final Simulation simulation;

        Shape(int mostWrong, Simulation simulation) {
            this.mostWrong = mostWrong;
            this.simulation = simulation;
        }
    }

    private static long[] sum(int snapshots, IntToLongFunction added) {
        long[] live = IntStream.range(0, snapshots).mapToLong(added).toArray();
        Arrays.parallelPrefix(live, Long::sum);
        return live;
    }

    private static long poisson(Random random, double mean) {
        long count = 0;
        for (double time = -Math.log(1 - random.nextDouble());
                time < mean;
                time += -Math.log(1 - random.nextDouble())) {
            count++;
        }
        return count;
    }

    @ParameterizedTest
    @EnumSource
    void isWrongNoMoreOftenThanTheManualSays(Shape shape) {
        Random random = new Random(shape.ordinal());
        int named = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            long[] live = shape.simulation.run(random, 30 + random.nextInt(300));
            Series series = new Series();
            for (int i = 0; i < live.length; i++) {
                series.add(1000L * i, live[i]);
            }
            named += Growth.findInCounts(series, 1000L * (live.length - 1), 10, 1000)
                            .isPresent()
                    ? 1
                    : 0;
        }

        int wrong = shape.name().startsWith("LEAK_") ? TRIALS - named : named;
        System.out.println(shape + ": called growth in " + named + " of " + TRIALS);

        assertThat(wrong).as("wrong verdicts").isLessThanOrEqualTo(shape.mostWrong);
    }
}
