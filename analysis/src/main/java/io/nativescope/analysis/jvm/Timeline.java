package io.nativescope.analysis.jvm;

import io.nativescope.analysis.trend.Point;
import java.time.Duration;
import java.util.List;

/**
 * What happened in one JVM and when, cut down to what a chart can show.
 *
 * @param handles the live counts of the sites with the highest peaks
 * @param sections the longest critical sections
 * @param collections the longest collections
 */
public record Timeline(List<Track> handles, List<Span> sections, List<Span> collections) {
    /** A named value over time. */
    public record Track(String label, List<Point> points) {
        public long peak() {
            return Point.peak(points);
        }
    }

    /** Something that began at a time in milliseconds since the epoch. */
    public record Span(String label, long start, Duration length) {}
}
