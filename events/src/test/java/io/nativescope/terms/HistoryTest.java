package io.nativescope.terms;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.terms.History.Bucket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static List<Bucket> walk(Random random) {
        List<Bucket> values = new ArrayList<>();
        long time = random.nextInt(1 << 30);
        long value = 0;
        for (int i = random.nextInt(5000); i >= 0; i--) {
            time += 1 + random.nextInt(1 << random.nextInt(18));
            value += random.nextInt(201) - 100;
            values.add(new Bucket(time, value, value, value));
        }
        return values;
    }

    private static List<Bucket> thinned(List<Bucket> values) {
        History history = History.small();
        values.forEach(history::add);
        return List.of(history.buckets());
    }

    @Test
    void eachBucketHasTheLastTheLowestAndTheHighestOfItsValues() {
        for (int seed = 0; seed < 100; seed++) {
            List<Bucket> values = walk(new Random(seed));
            int next = 0;
            for (Bucket bucket : thinned(values)) {
                int first = next;
                while (next < values.size() && values.get(next).time() <= bucket.time()) {
                    next++;
                }
                LongSummaryStatistics own = values.subList(first, next).stream()
                        .mapToLong(Bucket::last)
                        .summaryStatistics();
                Bucket last = values.get(next - 1);
                assertThat(bucket)
                        .as("seed " + seed)
                        .isEqualTo(new Bucket(last.time(), last.last(), own.getMin(), own.getMax()));
            }
            assertThat(next).isEqualTo(values.size());
        }
    }

    @Test
    void itStaysSmallAndTheOrderOfTheValuesDoesNotMatter() {
        for (int seed = 0; seed < 100; seed++) {
            List<Bucket> values = walk(new Random(seed));
            List<Bucket> inOrder = thinned(values);
            Collections.shuffle(values, new Random(seed));

            assertThat(thinned(values)).as("seed " + seed).isEqualTo(inOrder).hasSizeLessThanOrEqualTo(80);
        }
    }

    @Test
    void itsTextReadsBackTheSame() {
        for (int seed = 0; seed < 100; seed++) {
            History history = History.small();
            walk(new Random(seed)).forEach(history::add);

            assertThat(History.parse(history.text(1L << 40), 1L << 40)).containsExactly(history.buckets());
        }
    }
}
