package io.nativescope.chart;

import io.nativescope.analysis.text.Times;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Marks a stretch of time at round times of the clock. */
final class TimeAxis {
    private static final int MOST_TICKS = 7;
    private static final long SECOND = 1000;
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final long[] STEPS = {
        100,
        200,
        500,
        SECOND,
        2 * SECOND,
        5 * SECOND,
        10 * SECOND,
        15 * SECOND,
        30 * SECOND,
        MINUTE,
        2 * MINUTE,
        5 * MINUTE,
        10 * MINUTE,
        15 * MINUTE,
        30 * MINUTE,
        HOUR,
        2 * HOUR,
        3 * HOUR,
        6 * HOUR,
        12 * HOUR,
        DAY,
        2 * DAY
    };

    private TimeAxis() {}

    /** The labels, by their times. */
    static SortedMap<Long, String> ticks(long from, long to) {
        long least = (to - from) / MOST_TICKS + 1;
        long step =
                LongStream.of(STEPS).filter(each -> each >= least).findFirst().orElse((least / DAY + 1) * DAY);
        String pattern = step < SECOND
                ? "HH:mm:ss.S"
                : step < MINUTE ? "HH:mm:ss" : step < 6 * HOUR ? "HH:mm" : step < DAY ? "MMM d HH:mm" : "MMM d";
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
        long offset = Times.local(from).getOffset().getTotalSeconds() * SECOND;
        SortedMap<Long, String> ticks = new TreeMap<>();
        for (long time = from + Math.floorMod(-(from + offset), step); time <= to; time += step) {
            ticks.put(time, format.format(Times.local(time)));
        }
        return ticks;
    }
}
