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
 * One JVM's memory account, as reports show it.
 *
 * @param notes say where memory ran out, or when it will
 */
public record Account(RecordedJvm jvm, String title, List<Line> lines, List<String> notes) {
    private static final long LEAST_SHOWN = 1 << 20;
    private static final int LIBRARIES = 5;
    private static final int MOST_IN_A_TEXT = 3;
    private static final long NOTABLE_GROWTH = 32 << 20;

    /**
     * One figure over time.
     *
     * @param depth 1 for a part of the resident size, and 2 for a part of such a part
     */
    public record Line(String name, int depth, String first, String peak, String last, List<Point> points) {}

    /** Those of the JVMs that have one. First come those that ran out of memory, and then those that grew most. */
    static Stream<Account> all(List<RecordedJvm> jvms) {
        return jvms.stream()
                .filter(jvm -> !jvm.memory().direct().isEmpty())
                .sorted(Comparator.<RecordedJvm, Boolean>comparing(
                                jvm -> jvm.memory().failures().isEmpty())
                        .thenComparing(jvm -> BuildTools.isOne(jvm.program()))
                        .thenComparing(jvm -> -Point.rise(jvm.memory().resident())))
                .map(Account::of);
    }

    /** The few that a text has room for: the first, and others only if they tell of something. */
    static List<Account> notable(List<RecordedJvm> jvms) {
        List<Account> first = all(jvms).limit(MOST_IN_A_TEXT).toList();
        return first.stream()
                .filter(account -> account == first.get(0) || account.isNotable())
                .toList();
    }

    private boolean isNotable() {
        return !jvm.memory().failures().isEmpty()
                || !BuildTools.isOne(jvm.program()) && jvm.memory().growthOutsideHeap() >= NOTABLE_GROWTH;
    }

    private static Account of(RecordedJvm jvm) {
        MemoryAccount memory = jvm.memory();
        String title = "Memory of " + jvm.name() + " over " + Words.duration(Duration.between(jvm.start(), jvm.end()));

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
                .map(each ->
                        (each.lackedDescriptors() ? "Out of file descriptors" : "OutOfMemoryError for " + each.what())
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
                        words.apply(Point.last(points)),
                        points));
    }
}
