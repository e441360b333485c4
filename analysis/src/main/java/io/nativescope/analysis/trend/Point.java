package io.nativescope.analysis.trend;

import java.util.List;

/** A value at a time in milliseconds since the epoch. */
public record Point(long time, long value) {
    /** The last value minus the first, or 0 if there is none. */
    public static long rise(List<Point> points) {
        return points.isEmpty()
                ? 0
                : points.get(points.size() - 1).value() - points.get(0).value();
    }

    public static long peak(List<Point> points) {
        return points.stream().mapToLong(Point::value).max().orElse(0);
    }
}
