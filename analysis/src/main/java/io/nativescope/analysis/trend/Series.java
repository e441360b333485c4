package io.nativescope.analysis.trend;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Values over time, in bounded memory. Time is cut into buckets whose width is a power of two, and which double when
 * there are too many, so the result does not depend on the order in which values come.
 */
public final class Series {
    private static final int MAX_BUCKETS = 64;

    // A bucket is four longs. Buckets are in order of time.
    private static final int LAST_TIME = 0;
    private static final int LAST = 1;
    private static final int LOW = 2;
    private static final int HIGH = 3;
    private static final int WIDTH = 4;

    /** The lowest and highest value in a stretch of time that ends at {@code time}. */
    public record Slice(long time, long low, long high) {}

    private long[] buckets = new long[WIDTH];
    private int size;
    private int shift;
    private long start = Long.MAX_VALUE;
    private long end = Long.MIN_VALUE;

    public void add(long time, long value) {
        start = Math.min(start, time);
        end = Math.max(end, time);
        while ((end >> shift) - (start >> shift) >= MAX_BUCKETS) {
            widen();
        }
        merge(time, value, value, value);
    }

    public Series copy() {
        Series copy = new Series();
        copy.buckets = buckets.clone();
        copy.size = size;
        copy.shift = shift;
        copy.start = start;
        copy.end = end;
        return copy;
    }

    /** The buckets that end before a time. */
    public Series before(long time) {
        Series part = copy();
        while (part.size > 0 && buckets[WIDTH * (part.size - 1) + LAST_TIME] >= time) {
            part.size--;
        }
        part.end = part.size == 0 ? Long.MIN_VALUE : buckets[WIDTH * (part.size - 1) + LAST_TIME];
        return part;
    }

    public long start() {
        return start;
    }

    /** Cuts the time up to {@code until} into equal slices. A quiet site is not recorded, so a value lasts to the next. */
    public List<Slice> slices(long until) {
        if (size == 0) {
            return List.of();
        }
        Series whole = copy();
        whole.add(Math.max(until, end), buckets[WIDTH * (size - 1) + LAST]);
        List<Slice> slices = new ArrayList<>();
        long carried = 0;
        int at = 0;
        for (long key = start >> whole.shift; at < WIDTH * whole.size; key++) {
            long[] all = whole.buckets;
            if (all[at + LAST_TIME] >> whole.shift == key) {
                slices.add(new Slice(all[at + LAST_TIME], all[at + LOW], all[at + HIGH]));
                carried = all[at + LAST];
                at += WIDTH;
            } else {
                slices.add(new Slice((key + 1 << whole.shift) - 1, carried, carried));
            }
        }
        return slices;
    }

    /** The latest value that is known to have held by a time, or 0 before the first. */
    public long at(long time) {
        Series earlier = before(time + 1);
        return earlier.size == 0 ? 0 : earlier.buckets[WIDTH * (earlier.size - 1) + LAST];
    }

    /** The last value in each bucket that has one. */
    public List<Point> points() {
        return IntStream.range(0, size)
                .mapToObj(i -> new Point(buckets[WIDTH * i + LAST_TIME], buckets[WIDTH * i + LAST]))
                .toList();
    }

    private void merge(long time, long last, long low, long high) {
        int at = WIDTH * size;
        while (at > 0 && buckets[at - WIDTH + LAST_TIME] >> shift >= time >> shift) {
            at -= WIDTH;
        }
        if (at == WIDTH * size || buckets[at + LAST_TIME] >> shift != time >> shift) {
            if (WIDTH * size == buckets.length) {
                buckets = Arrays.copyOf(buckets, 2 * buckets.length);
            }
            System.arraycopy(buckets, at, buckets, at + WIDTH, WIDTH * size++ - at);
            System.arraycopy(new long[] {time, last, low, high}, 0, buckets, at, WIDTH);
        } else if (time >= buckets[at + LAST_TIME]) {
            buckets[at + LAST_TIME] = time;
            buckets[at + LAST] = last;
        }
        buckets[at + LOW] = Math.min(buckets[at + LOW], low);
        buckets[at + HIGH] = Math.max(buckets[at + HIGH], high);
    }

    private void widen() {
        long[] old = Arrays.copyOf(buckets, WIDTH * size);
        shift++;
        size = 0;
        for (int at = 0; at < old.length; at += WIDTH) {
            merge(old[at + LAST_TIME], old[at + LAST], old[at + LOW], old[at + HIGH]);
        }
    }
}
