package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.JdkEvents;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Tells from one JVM's collections that its heap ran out, which is all that shows of an error that was caught. */
final class FullCollections {
    private static final int KEPT = 1024;
    /** Parallel's two survivor spaces, which a full collection leaves empty, can grow to two ninths of the heap. */
    private static final double FULL_SHARE = 0.75;

    private static final Set<String> FULL = Set.of("G1Full", "SerialOld", "ParallelOld");
    private static final Pattern FOR_ROOM = Pattern.compile("Allocation|Ergonomics|Pause|Preventive");

    private record Used(long id, long bytes) {}

    private final NavigableSet<Used> fullestAfter =
            new TreeSet<>(Comparator.comparing(Used::bytes).thenComparing(Used::id));
    private final NavigableSet<Used> fullestBefore = new TreeSet<>(fullestAfter.comparator());
    /** The ids of the latest full collections that the JVM needed. */
    private final NavigableSet<Long> needed = new TreeSet<>();

    void addSummary(JdkEvents.GCHeapSummary event) {
        keepLast(event.isAfter() ? fullestAfter : fullestBefore, new Used(event.gcId(), event.heapUsed()));
    }

    void addCollection(JdkEvents.GarbageCollection event) {
        if (FULL.contains(event.name()) && FOR_ROOM.matcher(event.cause()).find()) {
            keepLast(needed, event.gcId());
        }
    }

    /** The JVM's last resort is a second full collection, with nothing allocated since the first, that leaves no room. */
    boolean lastResortFailed(long maxHeap) {
        Map<Long, Long> futile = new HashMap<>();
        fullestAfter.stream()
                .filter(left -> left.bytes() >= FULL_SHARE * maxHeap && needed.contains(left.id()))
                .forEach(left -> futile.put(left.id(), left.bytes()));
        // G1 may give the number between the two to a concurrent cycle.
        return fullestBefore.stream()
                .anyMatch(before -> futile.containsKey(before.id())
                        && before.bytes()
                                <= futile.getOrDefault(before.id() - 1, futile.getOrDefault(before.id() - 2, 0L)));
    }

    private static <T> void keepLast(NavigableSet<T> kept, T value) {
        if (kept.add(value) && kept.size() > KEPT) {
            kept.pollFirst();
        }
    }
}
