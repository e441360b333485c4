package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.memory.MemoryAccount.Allocation;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.stack.Stacks;
import io.nativescope.analysis.trend.Series;
import io.nativescope.terms.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;

/** One JVM's large allocations, and those that failed. */
final class LargeAllocations {
    private static final long LARGE_BYTES = 1 << 20;
    private static final int KEPT = 50;
    private static final long FAILING_MILLIS = 60_000;

    private final NavigableSet<Allocation> large =
            new TreeSet<>(Comparator.comparing(Allocation::bytes).thenComparing(Allocation::time));
    private final List<Allocation> uncaught = new ArrayList<>();

    void add(long time, long bytes, String type, Supplier<Stack> stackTrace) {
        if (bytes >= LARGE_BYTES
                && (large.size() < KEPT || bytes >= large.first().bytes())) {
            Stack stack = stackTrace.get();
            if (!stack.isRecorders()) {
                large.add(new Allocation(time, bytes, type, "", stack));
            }
        }
        if (large.size() > KEPT) {
            large.pollFirst();
        }
    }

    void addUncaught(AgentEvents.OutOfMemory event) {
        if (uncaught.size() < KEPT) {
            uncaught.add(new Allocation(event.time(), 0, "", event.message(), Stacks.unblamed(event.stack())));
        }
    }

    List<Allocation> large() {
        return List.copyOf(large.descendingSet());
    }

    /**
     * An allocation asks for a collection before it fails, and the JDK records its size then. That gives the size of one
     * whose error ended a thread, and shows one whose error was caught if the heap cannot have had room for it.
     */
    List<Allocation> failures(Series afterCollection, long maxHeap) {
        List<Allocation> failures = new ArrayList<>();
        for (Allocation error : uncaught) {
            long bytes = large.stream()
                    .filter(asked -> led(asked, error))
                    .max(Comparator.comparing(Allocation::time))
                    .map(Allocation::bytes)
                    .orElse(0L);
            failures.add(new Allocation(error.time(), bytes, "", error.error(), error.stack()));
        }
        List<History.Bucket> buckets = afterCollection.buckets();
        for (Allocation asked : large) {
            long kept = buckets.stream()
                    .filter(bucket -> bucket.time() >= asked.time())
                    .mapToLong(History.Bucket::low)
                    .min()
                    .orElse(0);
            boolean failed = asked.type().isEmpty() && maxHeap > 0 && asked.bytes() + kept > maxHeap;
            if (failed && failures.stream().noneMatch(known -> led(asked, known) || led(known, asked))) {
                failures.add(new Allocation(asked.time(), asked.bytes(), "", Allocation.HEAP_SPACE, asked.stack()));
            }
        }
        failures.sort(Comparator.comparing(Allocation::time));
        return failures;
    }

    private static boolean led(Allocation asked, Allocation error) {
        return line(asked).equals(line(error))
                && asked.time() <= error.time()
                && asked.time() > error.time() - FAILING_MILLIS;
    }

    /** JFR's frames and a throwable's differ in their file names. */
    private static String line(Allocation allocation) {
        return allocation
                .stack()
                .site()
                .map(site -> site.type() + '.' + site.method() + ':' + site.line())
                .orElse("");
    }
}
