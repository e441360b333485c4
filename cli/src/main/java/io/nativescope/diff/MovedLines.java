package io.nativescope.diff;

import io.nativescope.analysis.Fingerprints;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import io.nativescope.top.Holding;
import io.nativescope.top.Measure;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds where the lines of an earlier release are in a later one. A line is known by its method and by what it calls.
 * Where a method makes the same call on several lines, they keep their order. If their number has changed, a line is
 * taken to have moved as far as those around it, and among such lines to hold about as much as it did.
 */
final class MovedLines {
    /** One line of a call, and all that is held under it. */
    private record Line(Frame frame, long weight) {}

    private record Place(String call, Frame frame) {}

    /** The weight of a line's distance, which only breaks ties. */
    private static final double TIE = 1e-6;

    private final Map<Place, Frame> moves = new HashMap<>();

    /** For two times of one run. */
    MovedLines() {}

    MovedLines(List<Holding> before, List<Holding> after, Measure measure) {
        Map<String, List<Line>> earlier = linesByCall(before, measure);
        Map<String, List<Line>> later = linesByCall(after, measure);
        earlier.keySet().retainAll(later.keySet());
        // In each class, how far the calls that have only one line have moved.
        Map<String, TreeMap<Integer, Integer>> shifts = new HashMap<>();
        earlier.forEach((call, lines) -> {
            Frame frame = lines.get(0).frame;
            if (lines.size() == 1 && later.get(call).size() == 1 && frame.line() > 0) {
                shifts.computeIfAbsent(frame.type(), type -> new TreeMap<>())
                        .merge(frame.line(), later.get(call).get(0).frame.line() - frame.line(), Math::max);
            }
        });
        earlier.forEach((call, lines) -> match(
                lines,
                later.get(call),
                (from, to) -> cost(from, to, shifts.getOrDefault(from.frame.type(), new TreeMap<>())),
                (from, to) -> moves.put(new Place(call, from.frame), to.frame)));
    }

    /** How unlikely it is that one line has become the other. Sizes add less than 1, and an unlikely distance adds 1. */
    private static double cost(Line from, Line to, TreeMap<Integer, Integer> shifts) {
        int shift = to.frame.line() - from.frame.line();
        Optional<Integer> below =
                Optional.ofNullable(shifts.higherEntry(from.frame.line())).map(Map.Entry::getValue);
        int above = Optional.ofNullable(shifts.lowerEntry(from.frame.line()))
                .map(Map.Entry::getValue)
                .orElse(0);
        boolean isLikely = below.map(other -> Math.min(above, other) <= shift && shift <= Math.max(above, other))
                .orElse(true);
        return Math.abs(to.weight - from.weight) / (to.weight + from.weight + 1.0)
                + (isLikely ? 0 : 1)
                + TIE * Math.abs(shift - below.orElse(above));
    }

    private static Map<String, List<Line>> linesByCall(List<Holding> holdings, Measure measure) {
        Map<Place, Long> weights = new HashMap<>();
        for (Holding holding : holdings) {
            List<Frame> frames = holding.stack().frames();
            for (int i = 0; i < frames.size(); i++) {
                weights.merge(
                        new Place(Fingerprints.call(holding.stack(), i), frames.get(i)),
                        measure.of(holding),
                        Long::sum);
            }
        }
        return weights.keySet().stream()
                .sorted(Comparator.<Place>comparingInt(place -> place.frame.line())
                        .thenComparing(place -> place.frame.toString()))
                .collect(Collectors.groupingBy(
                        Place::call,
                        Collectors.mapping(place -> new Line(place.frame, weights.get(place)), Collectors.toList())));
    }

    /** Pairs each line of the shorter list with one of the longer, in order and at the least cost. */
    private static void match(
            List<Line> few, List<Line> many, ToDoubleBiFunction<Line, Line> cost, BiConsumer<Line, Line> pairs) {
        if (few.size() > many.size()) {
            match(many, few, (one, other) -> cost.applyAsDouble(other, one), (one, other) -> pairs.accept(other, one));
            return;
        }
        int spare = many.size() - few.size();
        // The least cost for the first so many of the few, with so many of the others passed over.
        double[][] least = new double[few.size() + 1][spare + 1];
        for (int i = 1; i <= few.size(); i++) {
            for (int passed = 0; passed <= spare; passed++) {
                double paired = least[i - 1][passed] + cost.applyAsDouble(few.get(i - 1), many.get(i - 1 + passed));
                least[i][passed] = passed > 0 ? Math.min(least[i][passed - 1], paired) : paired;
            }
        }
        for (int i = few.size(), passed = spare; i > 0; i--) {
            while (passed > 0 && least[i][passed] == least[i][passed - 1]) {
                passed--;
            }
            pairs.accept(few.get(i - 1), many.get(i - 1 + passed));
        }
    }

    /** An earlier stack, with the later release's lines. */
    Stack inLater(Stack stack) {
        List<Frame> frames = IntStream.range(0, stack.frames().size())
                .mapToObj(i -> moves.getOrDefault(
                        new Place(Fingerprints.call(stack, i), stack.frames().get(i)),
                        stack.frames().get(i)))
                .toList();
        return new Stack(frames, stack.blamed(), stack.own(), stack.tests());
    }
}
