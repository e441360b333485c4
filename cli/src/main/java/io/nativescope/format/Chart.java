package io.nativescope.format;

import io.nativescope.analysis.jvm.Timeline;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** The geometry of one chart, in the units of its SVG. The page's template draws it. */
public final class Chart {
    static final int LEFT = 80;
    static final int RIGHT = 870;
    static final int TOP = 12;
    static final int BOTTOM = 182;

    /** A label on an axis. */
    public record Tick(long at, String label) {}

    /** A polyline in the numbered colour. */
    public record Line(int colour, String points, String label) {}

    /** A rectangle in the numbered colour. */
    public record Box(int colour, long x, long y, long width, long height, String label) {}

    /** An entry of the legend. */
    public record Key(int colour, String label) {}

    public final String title;
    public final List<Tick> across = new ArrayList<>();
    public final List<Tick> up = new ArrayList<>();
    public final List<Line> lines = new ArrayList<>();
    public final List<Line> areas = new ArrayList<>();
    public final List<Tick> limits = new ArrayList<>();
    public final List<Box> boxes = new ArrayList<>();
    public final List<Key> legend = new ArrayList<>();

    private long from;
    private long length = 1;
    private long top = 1;

    Chart(String title) {
        this.title = title;
    }

    /** Lays a stretch of time, in milliseconds since the epoch, along the chart. */
    Chart during(long start, long end) {
        from = start;
        length = Math.max(1, end - start);
        for (int i = 0; i <= 4; i++) {
            across.add(new Tick(
                    x(start + length * i / 4), i == 0 ? "start" : Words.duration(Duration.ofMillis(length * i / 4))));
        }
        return this;
    }

    /** Scales the chart to a round number of units above the peak. */
    Chart upTo(long peak, long unit, LongFunction<String> words) {
        long step = unit;
        for (int i = 0; 4 * step < peak; i++) {
            step = i % 3 == 1 ? step * 5 / 2 : step * 2;
        }
        top = Math.max(1, (peak + step - 1) / step) * step;
        for (long value = 0; value <= top; value += step) {
            up.add(new Tick(y(value), words.apply(value)));
        }
        return this;
    }

    Chart with(List<Timeline.Track> tracks) {
        for (Timeline.Track track : tracks) {
            String points = track.points().stream()
                    .map(point -> x(point.time()) + "," + y(point.value()))
                    .collect(Collectors.joining(" "));
            lines.add(new Line(
                    key(track.label()), points + ' ' + points.substring(points.lastIndexOf(' ') + 1), track.label()));
        }
        return this;
    }

    /** Draws tracks whose points have the same times as areas, each on top of those before it. */
    Chart stacked(List<Timeline.Track> tracks) {
        long[] sums = new long[tracks.get(0).points().size()];
        for (int colour = 0; colour < tracks.size(); colour++) {
            Timeline.Track track = tracks.get(colour);
            Deque<String> outline = new ArrayDeque<>();
            for (int i = 0; i < sums.length; i++) {
                Point point = track.points().get(i);
                outline.addFirst(x(point.time()) + "," + y(sums[i]));
                sums[i] += point.value();
                outline.addLast(x(point.time()) + "," + y(sums[i]));
            }
            // A part keeps its colour from report to report, though others are left out.
            if (y(track.peak()) < BOTTOM) {
                areas.add(new Line(colour, String.join(" ", outline), track.label()));
                legend.add(0, new Key(colour, track.label()));
            }
        }
        return this;
    }

    /** Adds a row of spans, the first at the top. */
    Chart lane(int row, String name, List<Timeline.Span> spans) {
        int y = TOP + 20 + row * 75;
        int colour = key(name + ": " + Words.number(spans.size()) + " shown");
        up.add(new Tick(y + 27, name));
        for (Timeline.Span span : spans) {
            long width = Math.max(2, x(span.start() + span.length().toMillis()) - x(span.start()));
            boxes.add(new Box(
                    colour, x(span.start()), y, width, 55, span.label() + ", " + Words.duration(span.length())));
        }
        return this;
    }

    /** Adds an entry to the legend, and returns its colour. */
    int key(String label) {
        legend.add(new Key(legend.size(), label));
        return legend.size() - 1;
    }

    long y(long value) {
        return BOTTOM - Math.round((BOTTOM - TOP) * (double) value / top);
    }

    private long x(long time) {
        return LEFT + Math.round((RIGHT - LEFT) * Math.max(0, Math.min(1, (double) (time - from) / length)));
    }
}
