package io.nativescope.analysis.trend;

import java.util.List;

/** A value at a time in milliseconds since the epoch, and the highest since the point before. */
public record Point(long time, long value, long high) {
    public Point(long time, long value) {
        this(time, value, value);
    }

    /** The last value minus the first, or 0 if there is none. */
    public static long rise(List<Point> points) {
        return points.isEmpty()
                ? 0
                : points.get(points.size() - 1).value() - points.get(0).value();
    }

    /** The last value, or 0 if there is none. */
    public static long last(List<Point> points) {
        return points.isEmpty() ? 0 : points.get(points.size() - 1).value();
    }

    public static long peak(List<Point> points) {
        return points.stream().mapToLong(Point::high).max().orElse(0);
    }
}
