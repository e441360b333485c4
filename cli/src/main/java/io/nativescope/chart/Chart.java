package io.nativescope.chart;

import io.nativescope.analysis.jvm.Timeline;
import io.nativescope.analysis.text.Times;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** The geometry of one chart, in percent of its width and height, so that it fits any screen and its text keeps its size. */
public final class Chart {
    static final int WHOLE = 100;

    /** A band that is thinner than this has no room for its name. */
    private static final int LEAST_NAMED = 8;

    /** A label on an axis. */
    public record Tick(double at, String label) {}

    /** A line or an area in the numbered colour, each of which has its own dashes or pattern too. */
    public record Line(int colour, String points, String label) {
        /** The points as CSS writes them. */
        public String shape() {
            return points.replace(" ", "%;").replace(",", "% ").replace(';', ',') + '%';
        }
    }

    /** A rectangle in the numbered colour. */
    public record Box(int colour, double x, double y, double width, double height, String label) {}

    /** An entry of the legend. */
    public record Key(int colour, String label, boolean isLine) {}

    public final String title;
    public final List<Tick> across = new ArrayList<>();
    public final List<Tick> up = new ArrayList<>();
    public final List<Line> lines = new ArrayList<>();
    public final List<Line> areas = new ArrayList<>();
    public final List<Tick> limits = new ArrayList<>();
    public final List<Tick> names = new ArrayList<>();
    public final List<String> captions = new ArrayList<>();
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
        TimeAxis.ticks(start, end).forEach((time, label) -> across.add(new Tick(x(time), label)));
        captions.add(Times.between(start, end));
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
        tracks.forEach(track -> draw(legend.size(), track));
        return this;
    }

    void draw(int colour, Timeline.Track track) {
        String points = track.points().stream()
                .map(point -> x(point.time()) + "," + y(point.value()))
                .collect(Collectors.joining(" "));
        // With its last point twice, a line of one point is a dot.
        lines.add(new Line(colour, points + ' ' + points.substring(points.lastIndexOf(' ') + 1), track.label()));
        legend.add(new Key(colour, track.label(), true));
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
            if (track.points().stream().anyMatch(point -> y(point.value()) < WHOLE - 0.2)) {
                areas.add(new Line(colour, String.join(" ", outline), track.label()));
                legend.add(0, new Key(colour, track.label(), false));
                long last = Point.last(track.points());
                if (WHOLE - y(last) >= LEAST_NAMED) {
                    names.add(new Tick(y(sums[sums.length - 1] - last / 2), track.label()));
                }
            }
        }
        return this;
    }

    /** Adds a row of spans, the first at the top. */
    Chart lane(int row, String name, List<Timeline.Span> spans) {
        int y = 10 + row * 45;
        int colour = key(name + ": " + Words.number(spans.size()) + " shown");
        up.add(new Tick(y + 17, name));
        for (Timeline.Span span : spans) {
            double width = Math.max(0.3, x(span.start() + span.length().toMillis()) - x(span.start()));
            boxes.add(new Box(
                    colour,
                    x(span.start()),
                    y,
                    width,
                    35,
                    span.label() + ", " + Words.duration(span.length()) + ", at " + Times.whole(span.start())));
        }
        return this;
    }

    /** Adds an entry to the legend, and returns its colour. */
    int key(String label) {
        legend.add(new Key(legend.size(), label, false));
        return legend.size() - 1;
    }

    double y(long value) {
        return percent(1 - (double) value / top);
    }

    private double x(long time) {
        return percent((double) (time - from) / length);
    }

    static double percent(double part) {
        return Math.round(10 * WHOLE * Math.max(0, Math.min(1, part))) / 10.0;
    }
}
