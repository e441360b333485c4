package io.nativescope.terms;

import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * A figure over time, known closely for the recent past and roughly for the distant past. Time is cut into buckets whose
 * width is a power of two and doubles with their age, so the size grows with the logarithm of the time, and the result does
 * not depend on the order in which values come.
 */
public final class History {
    // A bucket is four longs. Buckets are in order of time.
    private static final int TIME = 0;
    private static final int LAST = 1;
    private static final int LOW = 2;
    private static final int HIGH = 3;
    private static final int WIDTH = 4;

    /** The lowest, the highest and the last value in a stretch of time. The last came at {@code time}. */
    public record Bucket(long time, long last, long low, long high) {}

    private final int detail;
    private final long finest;
    private long[] buckets = new long[WIDTH];
    private int used;
    private long start = Long.MAX_VALUE;

    /**
     * @param detail a bucket is narrower than its age divided by half of this
     * @param finest but no narrower than the whole time divided by this
     */
    public History(int detail, long finest) {
        this.detail = detail;
        this.finest = finest;
    }

    /** One that is small enough to keep for every site, and to write into every chunk: at most 80 buckets. */
    public static History small() {
        return new History(16, 2048);
    }

    public void add(long time, long value) {
        add(new Bucket(time, value, value, value));
    }

    public void add(Bucket bucket) {
        start = Math.min(start, bucket.time);
        if (used == buckets.length) {
            thin();
            buckets = Arrays.copyOf(buckets, used + WIDTH * (1 + used / WIDTH / 8));
        }
        int at = used;
        while (at > 0 && buckets[at - WIDTH + TIME] > bucket.time) {
            at -= WIDTH;
        }
        System.arraycopy(buckets, at, buckets, at + WIDTH, used - at);
        buckets[at + TIME] = bucket.time;
        buckets[at + LAST] = bucket.last;
        buckets[at + LOW] = bucket.low;
        buckets[at + HIGH] = bucket.high;
        used += WIDTH;
    }

    /** The oldest first. */
    public Bucket[] buckets() {
        thin();
        Bucket[] all = new Bucket[used / WIDTH];
        for (int at = 0; at < used; at += WIDTH) {
            all[at / WIDTH] = new Bucket(buckets[at + TIME], buckets[at + LAST], buckets[at + LOW], buckets[at + HIGH]);
        }
        return all;
    }

    /** As {@code HistoryEvent} carries it. */
    public String text(long now) {
        StringJoiner text = new StringJoiner(" ");
        for (Bucket bucket : buckets()) {
            text.add((now - bucket.time) + ":" + bucket.last
                    + (bucket.low == bucket.high ? "" : ":" + bucket.low + ':' + bucket.high));
        }
        return text.toString();
    }

    /** Reads such a text, which was written at {@code now}. */
    public static List<Bucket> parse(String text, long now) {
        return Pattern.compile("(\\d{1,15}):(-?\\d{1,18})(?::(-?\\d{1,18}):(-?\\d{1,18}))?")
                .matcher(text)
                .results()
                .map(each -> {
                    boolean varied = each.group(3) != null;
                    return new Bucket(
                            now - Long.parseLong(each.group(1)),
                            Long.parseLong(each.group(2)),
                            Long.parseLong(each.group(varied ? 3 : 2)),
                            Long.parseLong(each.group(varied ? 4 : 2)));
                })
                .toList();
    }

    private void thin() {
        if (used == 0) {
            return;
        }
        long end = buckets[used - WIDTH + TIME];
        int leastShift = Long.SIZE - Long.numberOfLeadingZeros((end - start) / finest);
        int kept = 0;
        for (int at = WIDTH; at < used; at += WIDTH) {
            long time = buckets[at + TIME];
            int shift = shift(time, end, leastShift);
            if (buckets[kept + TIME] >> shift == time >> shift) {
                buckets[at + LOW] = Math.min(buckets[at + LOW], buckets[kept + LOW]);
                buckets[at + HIGH] = Math.max(buckets[at + HIGH], buckets[kept + HIGH]);
            } else {
                kept += WIDTH;
            }
            System.arraycopy(buckets, at, buckets, kept, WIDTH);
        }
        used = kept + WIDTH;
    }

    /** The logarithm of the width of a time's bucket. Both halves of a bucket get the same, as the older half decides. */
    private int shift(long time, long end, int least) {
        int shift = Math.max(least, Long.SIZE - 2 - Long.numberOfLeadingZeros((end - time) / detail));
        while ((end >> shift) - (time >> shift + 1 << 1) > detail) {
            shift++;
        }
        return shift;
    }
}
