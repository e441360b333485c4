package io.nativescope.chart;

import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.jvm.Timeline;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Part;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the charts of the HTML report. One with nothing to show is left out. */
public final class Charts {
    private static final int TRACKS = 6;
    private static final int JVMS = 3;

    /** A limit of more times the peak would flatten the chart. */
    private static final int FARTHEST_LIMIT = 8;

    private static final int MAX_BARS = 128;

    /** A peak between two points is drawn if it is over this part of the chart higher. */
    private static final int BRIEF_PEAK = 20;

    private static final int PEAK_COLOUR = Part.values().length;

    private Charts() {}

    public static List<Chart> of(List<RecordedJvm> all) {
        List<RecordedJvm> jvms =
                all.stream().filter(jvm -> !BuildTools.isOne(jvm.program())).toList();
        return Stream.of(handles(jvms), sections(jvms), requests(jvms))
                .flatMap(charts -> charts)
                .toList();
    }

    /** The parts of the resident size on top of each other, under the container's limit if that is in sight. */
    public static Optional<Chart> memory(RecordedJvm jvm) {
        MemoryAccount memory = jvm.memory();
        long peak = Point.peak(memory.resident());
        Optional<Long> limit =
                memory.limit().map(MemoryAccount.Limit::bytes).filter(bytes -> bytes < FARTHEST_LIMIT * peak);
        long top = Math.max(peak, limit.orElse(0L));
        List<Timeline.Track> parts = Stream.of(Part.values())
                .map(part -> new Timeline.Track(part.title(), memory.parts().get(part)))
                .toList();
        return Optional.of(memory.resident())
                .filter(points -> points.size() > 1)
                .map(points -> {
                    Chart chart = new Chart("Resident memory by part")
                            .during(
                                    points.get(0).time(),
                                    points.get(points.size() - 1).time())
                            .upTo(top, top < 4L << 30 ? 1 << 20 : 1 << 30, Words::bytes)
                            .stacked(parts);
                    // In a recording of hours, a point stands for minutes.
                    if (points.stream().anyMatch(point -> point.high() - point.value() > top / BRIEF_PEAK)) {
                        chart.draw(
                                PEAK_COLOUR,
                                new Timeline.Track(
                                        "The highest between two points",
                                        points.stream()
                                                .map(point -> new Point(point.time(), point.high()))
                                                .toList()));
                    }
                    limit.ifPresent(bytes -> chart.limits.add(
                            new Chart.Tick(chart.y(bytes), "The container's limit, " + Words.bytes(bytes))));
                    return chart;
                });
    }

    private static Stream<Chart> handles(List<RecordedJvm> jvms) {
        List<Timeline.Track> tracks = jvms.stream()
                .flatMap(jvm -> jvm.timeline().handles().stream()
                        .map(track -> new Timeline.Track(
                                track.label() + (jvms.size() > 1 ? ", " + jvm.name() : ""), track.points())))
                .filter(track ->
                        track.points().stream().map(Point::value).distinct().count() > 1)
                .sorted(Comparator.comparing(Timeline.Track::peak).reversed())
                .limit(TRACKS)
                .toList();
        return tracks.stream()
                .limit(1)
                .map(highest -> during("Live handles by site", jvms)
                        .upTo(highest.peak(), 1, Words::number)
                        .with(tracks));
    }

    private static Stream<Chart> sections(List<RecordedJvm> jvms) {
        return jvms.stream()
                .filter(jvm -> !jvm.timeline().sections().isEmpty())
                .sorted(Comparator.comparing(jvm -> -jvm.timeline().sections().stream()
                        .mapToLong(span -> span.length().toMillis())
                        .max()
                        .orElse(0)))
                .limit(JVMS)
                .map(jvm -> during("Long critical sections against collections: " + jvm.name(), List.of(jvm))
                        .lane(0, "Sections", jvm.timeline().sections())
                        .lane(1, "Collections", jvm.timeline().collections()));
    }

    private static Stream<Chart> requests(List<RecordedJvm> jvms) {
        record Rank(int rank, RecordedJvm.Total requests) {}
        List<Rank> ranks = jvms.stream()
                .flatMap(jvm -> jvm.totals().stream()
                        .filter(total -> total.traits().family() == KindTraits.Family.REQUEST)
                        .map(total -> new Rank(jvm.rank(), total)))
                .sorted(Comparator.comparing(rank -> -rank.requests().live()))
                .limit(MAX_BARS)
                .sorted(Comparator.comparing(Rank::rank))
                .toList();
        if (ranks.isEmpty()) {
            return Stream.empty();
        }
        Chart chart = new Chart(
                        "MPI requests by rank" + (ranks.size() == MAX_BARS ? ": those with the most pending" : ""))
                .upTo(
                        ranks.stream()
                                .mapToLong(rank -> rank.requests().opened())
                                .max()
                                .orElseThrow(),
                        1,
                        Words::number);
        int posted = chart.key("Posted");
        int pending = chart.key("Of those, still pending");
        double pitch = 1.0 / Math.max(8, ranks.size());
        for (int i = 0; i < ranks.size(); i++) {
            RecordedJvm.Total total = ranks.get(i).requests();
            String label = "rank " + ranks.get(i).rank() + ": " + Words.number(total.opened()) + " posted, "
                    + Words.number(total.live()) + " pending";
            double x = Chart.percent((i + 1.0 / 6) * pitch);
            double width = Chart.percent(pitch * 2 / 3);
            chart.boxes.add(new Chart.Box(
                    posted, x, chart.y(total.opened()), width, Chart.WHOLE - chart.y(total.opened()), label));
            chart.boxes.add(new Chart.Box(
                    pending, x, chart.y(total.live()), width, Chart.WHOLE - chart.y(total.live()), label));
            if (i % (1 + ranks.size() / 16) == 0) {
                chart.across.add(new Chart.Tick(
                        x + width / 2, Integer.toString(ranks.get(i).rank())));
            }
        }
        return Stream.of(chart);
    }

    private static Chart during(String title, List<RecordedJvm> jvms) {
        return new Chart(title)
                .during(
                        jvms.stream()
                                .mapToLong(jvm -> jvm.start().toEpochMilli())
                                .min()
                                .orElseThrow(),
                        jvms.stream()
                                .mapToLong(jvm -> jvm.end().toEpochMilli())
                                .max()
                                .orElseThrow());
    }
}
