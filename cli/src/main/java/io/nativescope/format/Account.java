package io.nativescope.format;

import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * The memory account with which a report opens. Of several JVMs, it is that of the one that grew most.
 *
 * @param failures says where memory ran out
 */
public record Account(RecordedJvm jvm, String title, List<Line> lines, List<String> failures) {
    /** One figure over time. */
    public record Line(String name, String change, List<Point> points) {}

    static Optional<Account> of(List<RecordedJvm> all) {
        List<RecordedJvm> jvms =
                all.stream().filter(jvm -> !jvm.memory().direct().isEmpty()).toList();
        return jvms.stream()
                .max(Comparator.<RecordedJvm, Boolean>comparing(
                                jvm -> !jvm.memory().failures().isEmpty())
                        .thenComparing(jvm -> !BuildTools.isOne(jvm.program()))
                        .thenComparing(jvm -> rise(jvm.memory().resident())))
                .map(jvm -> of(jvm, jvms.size()));
    }

    private static Account of(RecordedJvm jvm, int among) {
        MemoryAccount memory = jvm.memory();
        String title = "Memory of " + jvm.name() + " over " + Words.duration(Duration.between(jvm.start(), jvm.end()))
                + (among > 1 ? ", one of " + Words.count(among, "JVM") : "");
        List<Line> lines = List.of(
                line("Resident", memory.resident(), Words::bytes, "not known"),
                line("Heap after collection", memory.heap(), Words::bytes, "no collection was recorded"),
                line("Direct buffers", memory.direct(), Words::bytes, ""),
                line("Handles and pins", memory.handles(), Words::number, ""));
        return new Account(
                jvm,
                title,
                lines,
                memory.failures().stream()
                        .limit(1)
                        .map(failure -> "OutOfMemoryError for " + failure.what()
                                + failure.stack()
                                        .site()
                                        .map(site -> " at " + site)
                                        .orElse(""))
                        .toList());
    }

    private static Line line(String name, List<Point> points, LongFunction<String> words, String otherwise) {
        if (points.isEmpty()) {
            return new Line(name, otherwise, points);
        }
        String first = words.apply(points.get(0).value());
        String last = words.apply(points.get(points.size() - 1).value());
        return new Line(name, first.equals(last) ? last : first + " to " + last, points);
    }

    private static long rise(List<Point> points) {
        return points.isEmpty()
                ? 0
                : points.get(points.size() - 1).value() - points.get(0).value();
    }
}
