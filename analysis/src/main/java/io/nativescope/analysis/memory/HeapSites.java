package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The lines that fill one JVM's heap: those whose objects survive or, failing that, those that allocate most. */
final class HeapSites {
    private static final int SURVIVORS_KEPT = 4096;
    private static final int SITES = 3;
    private static final int SAMPLES_IN_FULL = 50_000;
    private static final int STRIDE = 251;

    private record Survivor(long allocated, long seen, Stack stack) {}

    private final Ranking<Frame> allocations = new Ranking<>();
    private final List<Survivor> survivors = new ArrayList<>();
    private long samples;

    /** A large recording has millions, and the few heaviest sites show as well in a part of them. */
    void addSample(Supplier<JdkEvents.ObjectAllocationSample> sample) {
        int stride = ++samples <= SAMPLES_IN_FULL ? 1 : STRIDE;
        if (samples % stride == 0) {
            JdkEvents.ObjectAllocationSample event = sample.get();
            add(allocations, event.stackTrace().get(), stride * event.weight());
        }
    }

    void addSurvivor(JdkEvents.OldObjectSample event) {
        Stack stack = event.stackTrace().get();
        // What the JDK makes as it starts survives too, and may be all that the sampler has kept.
        if (survivors.size() < SURVIVORS_KEPT && !stack.isAllJdk()) {
            survivors.add(new Survivor(event.time() - event.objectAge().toMillis(), event.time(), stack));
        }
    }

    /** The heaviest first. {@code heap} is what the collections left, and {@code peak} the most of that. */
    List<LabelledStack> heaviest(List<Point> heap, long peak, long lastCollection) {
        Ranking<Frame> kept = new Ranking<>();
        survivors.stream()
                .filter(survivor -> survivor.allocated() <= lastCollection)
                // Once the heap has been emptied again, what survives is not what filled it.
                .filter(survivor -> 4 * valueAt(heap, survivor.seen()) >= peak)
                .forEach(survivor -> add(kept, survivor.stack(), 1));
        return kept.total() > 0
                ? heaviest(kept, " of the sampled objects that survived")
                : heaviest(allocations, " of the sampled allocations, garbage included");
    }

    private static List<LabelledStack> heaviest(Ranking<Frame> ranking, String measure) {
        return ranking.rows().stream()
                .filter(row -> 20 * row.weight() >= ranking.total() && row.weight() > 0)
                .limit(SITES)
                .map(row -> new LabelledStack(100 * row.weight() / ranking.total() + "%" + measure, row.stack()))
                .toList();
    }

    private static void add(Ranking<Frame> ranking, Stack stack, long weight) {
        if (stack.blamed() >= 0 && !stack.isRecorders()) {
            ranking.add(stack.frames().get(stack.blamed()), weight, stack);
        }
    }

    private static long valueAt(List<Point> points, long time) {
        return points.stream()
                .filter(point -> point.time() <= time)
                .reduce((earlier, later) -> later)
                .map(Point::value)
                .orElse(0L);
    }
}
