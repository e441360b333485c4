package io.nativescope.analysis.memory;

import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Part;
import io.nativescope.terms.Shortage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where one JVM's memory went. A series is empty if it was not recorded.
 *
 * @param heap what was left in the heap after each collection
 * @param handles how many handles and pins were live
 * @param large the largest allocations that were recorded, the largest first
 * @param failures the allocations that ended in an OutOfMemoryError
 * @param parts they add up to the resident size
 * @param libraries the largest libraries' shares of live malloc
 */
public record MemoryAccount(
        List<Point> resident,
        List<Point> heap,
        List<Point> direct,
        List<Point> handles,
        List<Allocation> large,
        List<Allocation> failures,
        Map<Part, List<Point>> parts,
        Map<String, List<Point>> libraries,
        Optional<Limit> limit) {

    /**
     * The container's memory at the last snapshot.
     *
     * @param timeLeft until the limit is reached, if the process keeps growing
     */
    public record Limit(long bytes, long used, Optional<Duration> timeLeft) {}

    /** How much the process grew, leaving out its heap and its mapped files. */
    public long growthOutsideHeap() {
        return Point.rise(resident) - Point.rise(parts.get(Part.HEAP)) - Point.rise(parts.get(Part.MAPPINGS));
    }

    /**
     * One allocation.
     *
     * @param bytes 0 if it is not known
     * @param type empty if it is not known
     * @param error the message of the OutOfMemoryError in which it ended, or empty
     */
    public record Allocation(long time, long bytes, String type, String error, Stack stack) {
        static final String HEAP_SPACE = "Java heap space";

        public String what() {
            return (bytes == 0 ? "an allocation" : Words.bytes(bytes))
                    + (type.isEmpty() ? "" : " of " + Words.type(type))
                    + (error.isEmpty() ? "" : " (" + error + ')');
        }

        /** Whether it was an open that failed, for which the JVM throws no OutOfMemoryError. */
        public boolean lackedDescriptors() {
            return Shortage.of(error) == Shortage.DESCRIPTORS;
        }

        boolean lackedHeap() {
            return Shortage.of(error) == Shortage.HEAP;
        }
    }
}
