package io.nativescope.analysis.trend;

import io.nativescope.terms.History;
import io.nativescope.terms.History.Bucket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Values over time, in little memory. A quiet site is not recorded, so a value lasts until the next. */
public final class Series {
    private static final int DETAIL = 64;

    private final History history = new History(DETAIL, Long.MAX_VALUE);
    private long start = Long.MAX_VALUE;

    public void add(long time, long value) {
        add(new Bucket(time, value, value, value));
    }

    public void add(Bucket bucket) {
        start = Math.min(start, bucket.time());
        history.add(bucket);
    }

    public Series copy() {
        return before(Long.MAX_VALUE);
    }

    /** This series with what an earlier account has of the time before it. */
    public Series after(List<Bucket> earlier) {
        Series whole = copy();
        earlier.stream().filter(bucket -> bucket.time() < start).forEach(whole::add);
        return whole;
    }

    /** The buckets that end before a time. */
    public Series before(long time) {
        Series part = new Series();
        buckets().stream().filter(bucket -> bucket.time() < time).forEach(part::add);
        part.start = start;
        return part;
    }

    /** The time of the first value, or {@code Long.MAX_VALUE} if there is none. */
    public long start() {
        return start;
    }

    /** All that is known, the oldest first. Recent buckets are narrower. */
    public List<Bucket> buckets() {
        return List.of(history.buckets());
    }

    /** The latest value that is known to have held by a time, or 0 before the first. */
    public long at(long time) {
        return Stream.of(history.buckets())
                .filter(bucket -> bucket.time() <= time)
                .reduce((earlier, later) -> later)
                .map(Bucket::last)
                .orElse(0L);
    }

    /** The latest value, or 0. */
    public long last() {
        return at(Long.MAX_VALUE);
    }

    /** The highest value since a time, or 0. */
    public long peakSince(long time) {
        return Stream.of(history.buckets())
                .filter(bucket -> bucket.time() >= time)
                .mapToLong(Bucket::high)
                .max()
                .orElse(0);
    }

    /** For showing: the last value in each of at most 64 equal stretches of time. */
    public List<Point> points() {
        return pointsSince(Long.MIN_VALUE);
    }

    /** The same from a time on, beginning with the value that held then. */
    public List<Point> pointsSince(long from) {
        List<Bucket> all =
                buckets().stream().filter(bucket -> bucket.time() > from).toList();
        long first = Math.max(start, from);
        int shift = 0;
        while (!all.isEmpty() && (all.get(all.size() - 1).time() >> shift) - (first >> shift) >= DETAIL) {
            shift++;
        }
        List<Point> points = new ArrayList<>();
        buckets().stream()
                .filter(bucket -> bucket.time() <= from)
                .reduce((earlier, later) -> later)
                .ifPresent(held -> points.add(new Point(from, held.last())));
        long high = Long.MIN_VALUE;
        for (int i = 0; i < all.size(); i++) {
            high = Math.max(high, all.get(i).high());
            if (i + 1 == all.size()
                    || all.get(i + 1).time() >> shift != all.get(i).time() >> shift) {
                points.add(new Point(all.get(i).time(), all.get(i).last(), high));
                high = Long.MIN_VALUE;
            }
        }
        return points;
    }
}
