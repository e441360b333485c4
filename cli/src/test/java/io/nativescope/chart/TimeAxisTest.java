package io.nativescope.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeAxisTest {
    @Test
    void anySpanGetsAFewEvenTicksWhoseLabelsDiffer() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            long from = 1_800_000_000_000L + random.nextInt(Integer.MAX_VALUE);
            long to = from + Math.round(1000 * Math.pow(10, 6 * random.nextDouble()));
            SortedMap<Long, String> ticks = TimeAxis.ticks(from, to);
            List<Long> times = List.copyOf(ticks.keySet());

            assertThat(times).hasSizeBetween(2, 7).allMatch(time -> from <= time && time <= to);
            assertThat(IntStream.range(1, times.size())
                            .mapToLong(at -> times.get(at) - times.get(at - 1))
                            .distinct())
                    .hasSize(1);
            assertThat(ticks.values()).doesNotHaveDuplicates();
        }
    }

    @Test
    void fiveMinutesAreMarkedAtEachWholeMinuteOfTheClock() {
        long from = LocalDateTime.parse("2027-03-05T14:00:20")
                .atZone(ZoneId.systemDefault())
                .toInstant()
                .toEpochMilli();

        assertThat(TimeAxis.ticks(from, from + 300_000).values())
                .containsExactly("14:01", "14:02", "14:03", "14:04", "14:05");
    }
}
