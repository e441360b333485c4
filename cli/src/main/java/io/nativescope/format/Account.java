package io.nativescope.format;

import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Part;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * The memory account with which a report opens. Of several JVMs, it is that of the one that grew most.
 *
 * @param notes say where memory ran out, or when it will
 */
public record Account(RecordedJvm jvm, String title, List<Line> lines, List<String> notes) {
    private static final long LEAST_SHOWN = 1 << 20;
    private static final int LIBRARIES = 5;

    /**
     * One figure over time.
     *
     * @param depth 1 for a part of the resident size, and 2 for a part of such a part
     */
    public record Line(String name, int depth, String first, String peak, String last, List<Point> points) {}

    static Optional<Account> of(List<RecordedJvm> all) {
        List<RecordedJvm> jvms =
                all.stream().filter(jvm -> !jvm.memory().direct().isEmpty()).toList();
        return jvms.stream()
                .max(Comparator.<RecordedJvm, Boolean>comparing(
                                jvm -> !jvm.memory().failures().isEmpty())
                        .thenComparing(jvm -> !BuildTools.isOne(jvm.program()))
                        .thenComparing(jvm -> Point.rise(jvm.memory().resident())))
                .map(jvm -> of(jvm, jvms.size()));
    }

    private static Account of(RecordedJvm jvm, int among) {
        MemoryAccount memory = jvm.memory();
        String title = "Memory of " + jvm.name() + " over " + Words.duration(Duration.between(jvm.start(), jvm.end()))
                + (among > 1 ? ", one of " + Words.count(among, "JVM") : "");

        List<Line> lines = new ArrayList<>();
        line("Resident", 0, memory.resident(), Words::bytes).ifPresent(lines::add);
        for (Part part : Part.values()) {
            if (Point.peak(memory.parts().get(part)) >= LEAST_SHOWN) {
                line(part.title(), 1, memory.parts().get(part), Words::bytes).ifPresent(lines::add);
                lines.addAll(part == Part.MALLOC ? libraries(memory) : List.of());
            }
        }
        if (memory.resident().isEmpty()) {
            line(Part.DIRECT_BUFFERS.title(), 0, memory.direct(), Words::bytes).ifPresent(lines::add);
        }
        line("Heap after collection", 0, memory.heap(), Words::bytes).ifPresent(lines::add);
        line("Handles and pins", 0, memory.handles(), Words::number).ifPresent(lines::add);

        Stream<String> failure = memory.failures().stream()
                .limit(1)
                .map(each -> "OutOfMemoryError for " + each.what()
                        + each.stack().site().map(site -> " at " + site).orElse(""));
        return new Account(
                jvm,
                title,
                lines,
                Stream.concat(failure, memory.limit().map(Account::limit).stream())
                        .toList());
    }

    private static List<Line> libraries(MemoryAccount memory) {
        return memory.libraries().entrySet().stream()
                .filter(library -> Point.peak(library.getValue()) >= LEAST_SHOWN)
                .sorted(Comparator.comparing(library -> -Point.peak(library.getValue())))
                .limit(LIBRARIES)
                .flatMap(library -> line(library.getKey(), 2, library.getValue(), Words::bytes).stream())
                .toList();
    }

    private static String limit(MemoryAccount.Limit limit) {
        return "The container uses " + Words.bytes(limit.used()) + " of its limit of " + Words.bytes(limit.bytes())
                + '.'
                + limit.timeLeft()
                        .map(left -> " At this rate it reaches that in "
                                + (left.isZero() ? "less than a second" : Words.duration(left)) + '.')
                        .orElse("");
    }

    private static Optional<Line> line(String name, int depth, List<Point> points, LongFunction<String> words) {
        return points.isEmpty()
                ? Optional.empty()
                : Optional.of(new Line(
                        name,
                        depth,
                        words.apply(points.get(0).value()),
                        words.apply(Point.peak(points)),
                        words.apply(points.get(points.size() - 1).value()),
                        points));
    }
}
