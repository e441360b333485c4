package io.nativescope.diff;

import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Part;
import io.nativescope.top.Measure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What one side holds beside the other. */
public record Comparison(Side before, Side after) {
    private static final long LEAST_SHOWN = 1 << 20;

    /**
     * One figure of the memory account.
     *
     * @param id its key in a report's JSON, or a library's name
     * @param depth 1 for a part of the resident size, and 2 for a library's part of that
     */
    public record Figure(String id, String name, int depth, long before, long after) {
        public boolean isWorthShowing() {
            return Math.max(before, after) >= LEAST_SHOWN;
        }
    }

    /** What a side's sums are divided by. */
    public record Divisor(int jvms) {
        /** It rounds up, so that what only one JVM has does not vanish. */
        public long divide(long sum) {
            return (sum + jvms - 1) / jvms;
        }
    }

    /** Whether the figures are means. The sums of three JVMs and of five could not be compared. */
    public boolean isPerJvm() {
        return before.jvms().size() != after.jvms().size();
    }

    public Divisor ofBefore() {
        return new Divisor(isPerJvm() ? before.jvms().size() : 1);
    }

    public Divisor ofAfter() {
        return new Divisor(isPerJvm() ? after.jvms().size() : 1);
    }

    public List<SiteChanges> sites() {
        return Stream.of(Measure.values())
                .map(measure -> SiteChanges.of(measure, this))
                .toList();
    }

    /** The figures that both sides have. */
    public List<Figure> account() {
        List<Figure> figures = new ArrayList<>();
        if (bothHave(MemoryAccount::resident)) {
            figures.add(figure("resident", "Resident", 0, MemoryAccount::resident));
            for (Part part : Part.values()) {
                figures.add(figure(
                        part.id(), part.title(), 1, memory -> memory.parts().get(part)));
                figures.addAll(part == Part.MALLOC ? libraries() : List.of());
            }
        }
        if (bothHave(MemoryAccount::heap)) {
            figures.add(figure("heapAfterCollection", "Heap after collection", 0, MemoryAccount::heap));
        }
        return figures;
    }

    private boolean bothHave(Function<MemoryAccount, List<Point>> series) {
        return Stream.of(before, after)
                .allMatch(side -> side.jvms().stream()
                        .anyMatch(jvm -> !series.apply(jvm.memory()).isEmpty()));
    }

    private List<Figure> libraries() {
        return bothSides()
                .flatMap(jvm -> jvm.memory().libraries().keySet().stream())
                .distinct()
                .map(name -> figure(name, name, 2, memory -> memory.libraries().getOrDefault(name, List.of())))
                .sorted(Comparator.<Figure>comparingLong(figure -> figure.before - figure.after)
                        .thenComparing(Figure::name))
                .toList();
    }

    private Figure figure(String id, String name, int depth, Function<MemoryAccount, List<Point>> series) {
        ToLongFunction<Side> sum = side -> side.jvms().stream()
                .mapToLong(jvm -> Point.last(series.apply(jvm.memory())))
                .sum();
        return new Figure(
                id,
                name,
                depth,
                ofBefore().divide(sum.applyAsLong(before)),
                ofAfter().divide(sum.applyAsLong(after)));
    }

    /** What must be known to read the figures rightly. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (before.jvms().size() + after.jvms().size() > 2) {
            notes.add(
                    isPerJvm()
                            ? "The figures are means for one JVM, as there are "
                                    + Words.number(before.jvms().size()) + " before and "
                                    + Words.number(after.jvms().size()) + " after."
                            : "The figures are sums over "
                                    + Words.count(after.jvms().size(), "JVM") + " on each side.");
        }
        Stream.of(before, after)
                .filter(side -> side.absent() > 0)
                .forEach(side -> notes.add("Left out of " + side.name() + ": " + Words.count(side.absent(), "JVM")
                        + " with no snapshot at that time."));
        bothSides()
                .flatMap(jvm -> jvm.watched().stream())
                .map(RecordedJvm.Watched::subject)
                .distinct()
                .filter(subject -> before.watches(subject) != after.watches(subject))
                .forEach(subject ->
                        notes.add(subject + " was watched only " + (before.watches(subject) ? "before." : "after.")));
        if (bothSides().anyMatch(RecordedJvm::attached)) {
            notes.add("Attached late: what was opened or allocated before an attach has no site.");
        }
        return notes;
    }

    private Stream<RecordedJvm> bothSides() {
        return Stream.concat(before.jvms().stream(), after.jvms().stream());
    }
}
