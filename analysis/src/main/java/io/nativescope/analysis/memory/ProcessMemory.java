package io.nativescope.analysis;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** The size of one JVM's process, and the part of it that nothing explains. */
final class Footprint {
    /** More than any handle is taken to hold. */
    private static final long MOST_FOR_A_HANDLE = 16 << 20;

    final Series resident = new Series();
    final Series direct = new Series();
    final Series handles = new Series();

    private final Series unexplained = new Series();
    private final Series margin = new Series();
    private final Series threads = new Series();

    void accept(Event event) {
        long time = event.time();
        direct.add(time, event.number("direct"));
        handles.add(time, event.number("handles"));
        if (event.number("resident") > 0) {
            resident.add(time, event.number("resident"));
            threads.add(time, event.number("threads"));
            unexplained.add(
                    time,
                    event.number("anonymous")
                            - event.number("heapTouched")
                            - event.number("nonHeap")
                            - event.number("direct"));
            // The JVM's own native memory grows with its classes and its heap, and the heap's share is only an
            // estimate.
            margin.add(
                    time,
                    2 * event.number("nonHeap") + event.number("heapTouched") / 4 + event.number("heapCommitted") / 4);
        }
    }

    Optional<Claim> claim(Thresholds thresholds) {
        return Growth.find(unexplained, 0, thresholds.memoryGrowth())
                .filter(growth -> growth.over().compareTo(thresholds.memoryTime()) >= 0)
                .filter(growth -> growth.rise() >= thresholds.memoryGrowth() + swing(margin, growth))
                // The heap can give back what it has touched, which is no growth of anything else.
                .filter(growth -> 2 * rise(resident, growth) >= growth.rise())
                .filter(growth -> Growth.find(handles, 0, thresholds.minGrowth())
                        .filter(watched -> growth.rise() / watched.rise() <= MOST_FOR_A_HANDLE)
                        .isEmpty())
                .map(growth -> claim(growth, thresholds));
    }

    private Claim claim(Growth growth, Thresholds thresholds) {
        Claim claim = new Claim(
                Rule.UNTRACKED_NATIVE_GROWTH,
                Severity.WARNING,
                "process.memory",
                Stack.UNKNOWN,
                1,
                count -> (count == 1 ? "The process grows" : count + " processes grow")
                        + ", and nothing that is watched explains it");
        claim.evidence.add("it gained " + Words.bytes(growth.rise()) + " in " + Words.duration(growth.over())
                + " beyond the heap, classes, code and direct buffers");
        claim.evidence.add("watched handles and pins do not account for it");
        if (rise(threads, growth) >= thresholds.minGrowth()) {
            claim.evidence.add(
                    "it also gained " + Words.count(rise(threads, growth), "thread") + ", each with a stack");
        }
        claim.details.put("bytes", growth.rise());
        claim.details.put("bytesPerSecond", Math.round(growth.perSecond()));
        claim.trend = resident.points();
        claim.advice =
                "Write a probe for any native library that has none. Rule out the JVM itself with -XX:NativeMemoryTracking=summary,"
                        + " and fragmentation with MALLOC_ARENA_MAX=2. Then profile malloc, as with async-profiler's nativemem.";
        return claim;
    }

    private static long rise(Series series, Growth growth) {
        List<Finding.Point> points = during(series, growth);
        return points.get(points.size() - 1).value() - points.get(0).value();
    }

    private static long swing(Series series, Growth growth) {
        LongSummaryStatistics values =
                during(series, growth).stream().mapToLong(Finding.Point::value).summaryStatistics();
        return values.getMax() - values.getMin();
    }

    private static List<Finding.Point> during(Series series, Growth growth) {
        List<Finding.Point> points = series.points();
        long since = points.get(points.size() - 1).time() - growth.over().toMillis();
        return points.stream().filter(point -> point.time() >= since).toList();
    }
}
