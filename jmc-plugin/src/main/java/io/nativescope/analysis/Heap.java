package io.nativescope.analysis;

import io.nativescope.analysis.MemoryAccount.Allocation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** One JVM's heap, from the JDK's own events. */
final class Heap {
    static final String SAMPLE = "jdk.ObjectAllocationSample";
    static final Set<String> EVENTS = Set.of(
            "jdk.GCHeapConfiguration",
            "jdk.GCHeapSummary",
            "jdk.GarbageCollection",
            "jdk.OldObjectSample",
            SAMPLE,
            "jdk.AllocationRequiringGC",
            "jdk.ObjectAllocationOutsideTLAB");

    private static final int COLLECTIONS_KEPT = 1024;
    private static final int SURVIVORS_KEPT = 4096;
    private static final int SITES = 3;
    private static final int SAMPLES_IN_FULL = 50_000;
    private static final int STRIDE = 251;
    /** Parallel's two survivor spaces, which a full collection leaves empty, can grow to two ninths of the heap. */
    private static final double FULL_SHARE = 0.75;

    private static final Set<String> FULL = Set.of("G1Full", "SerialOld", "ParallelOld");
    private static final Pattern FOR_ROOM = Pattern.compile("Allocation|Ergonomics|Pause|Preventive");
    private static final Pattern YOUNG = Pattern.compile("New|Scavenge|Minor");

    private record Left(long id, long bytes) {}

    private record Survivor(long allocated, long seen, Stack stack) {}

    private final Series afterCollection = new Series();
    private final Series oldCollections = new Series();
    private final Ranking<Frame> allocations = new Ranking<>();
    private final List<Survivor> survivors = new ArrayList<>();
    private final Exhaustions exhaustions = new Exhaustions();

    /** The collections that left the most, and the latest full ones that the JVM needed. */
    private final NavigableSet<Left> fullest =
            new TreeSet<>(Comparator.comparing(Left::bytes).thenComparing(Left::id));

    private final NavigableSet<Long> fullCollections = new TreeSet<>();
    private final NavigableSet<Left> fullestBefore = new TreeSet<>(fullest.comparator());
    private long samples;
    private long maxHeap;
    private long lastCollection;

    void accept(String type, Event event) {
        switch (type) {
            case "jdk.GCHeapConfiguration" -> maxHeap = event.number("maxSize");
            case "jdk.GCHeapSummary" -> addSummary(event);
            case "jdk.GarbageCollection" -> addCollection(event);

            case "jdk.OldObjectSample" -> addSurvivor(event);
            case "jdk.AllocationRequiringGC" -> exhaustions.addLarge(event, event.number("size"));
            case "jdk.ObjectAllocationOutsideTLAB" -> exhaustions.addLarge(event, event.number("allocationSize"));
            case "OutOfMemory" -> exhaustions.addUncaught(event);
            default -> {}
        }
    }

    /** A large recording has millions, and the few heaviest sites show as well in a part of them. */
    void addSample(Event event) {
        int stride = ++samples <= SAMPLES_IN_FULL ? 1 : STRIDE;
        if (samples % stride == 0) {
            add(allocations, Stack.of(event.stack()), stride * event.number("weight"));
        }
    }

    private static void add(Ranking<Frame> ranking, Stack stack, long weight) {
        if (stack.blamed() >= 0 && !stack.isRecorders()) {
            ranking.add(stack.frames().get(stack.blamed()), weight, stack);
        }
    }

    private void addSurvivor(Event event) {
        Stack stack = Stack.of(event.stack());
        // What the JDK makes as it starts survives too, and may be all that the sampler has kept.
        if (survivors.size() < SURVIVORS_KEPT && !stack.isAllJdk()) {
            survivors.add(new Survivor(event.time() - event.nanos("objectAge") / 1_000_000, event.time(), stack));
        }
    }

    private void addSummary(Event event) {
        Left left = new Left(event.number("gcId"), event.number("heapUsed"));
        if (event.text("when").equals("After GC")) {
            afterCollection.add(event.time(), left.bytes());
            keepLast(fullest, left);
        } else {
            keepLast(fullestBefore, left);
        }
    }

    private void addCollection(Event event) {
        lastCollection = Math.max(lastCollection, event.time());
        if (!YOUNG.matcher(event.text("name")).find()) {
            oldCollections.add(event.time(), 1);
        }
        if (FULL.contains(event.text("name"))
                && FOR_ROOM.matcher(event.text("cause")).find()) {
            keepLast(fullCollections, event.number("gcId"));
        }
    }

    private static <T> void keepLast(NavigableSet<T> kept, T value) {
        if (kept.add(value) && kept.size() > COLLECTIONS_KEPT) {
            kept.pollFirst();
        }
    }

    List<Finding.Point> points() {
        return afterCollection.points();
    }

    List<Allocation> large() {
        return exhaustions.large();
    }

    List<Allocation> failures() {
        return exhaustions.failures(afterCollection, maxHeap);
    }

    private boolean wasFilled(long peak) {
        // If the heap had room to spare, the fault lies with the one allocation.
        boolean ranOut = 4 * peak >= maxHeap
                && failures().stream().anyMatch(failure -> failure.lackedHeap() && failure.bytes() <= 2 * peak);
        // An error that was caught shows as the JVM's last resort: a second full collection, with nothing allocated
        // since the first, that leaves no room either.
        Map<Long, Long> futile = new HashMap<>();
        fullest.stream()
                .filter(left -> left.bytes() >= FULL_SHARE * maxHeap && fullCollections.contains(left.id()))
                .forEach(left -> futile.put(left.id(), left.bytes()));
        // G1 may give the number between the two to a concurrent cycle.
        boolean lastResort = fullestBefore.stream()
                .anyMatch(before -> futile.containsKey(before.id())
                        && before.bytes()
                                <= futile.getOrDefault(before.id() - 1, futile.getOrDefault(before.id() - 2, 0L)));
        return maxHeap > 0 && (ranOut || lastResort);
    }

    Optional<Claim> claim(Thresholds thresholds) {
        long peak = afterCollection.slices(0).stream()
                .mapToLong(Series.Slice::high)
                .max()
                .orElse(0);
        boolean filled = wasFilled(peak);
        Optional<Growth> growth = Growth.find(afterCollection, 0, thresholds.memoryGrowth())
                .filter(found -> filled || found.over().compareTo(thresholds.memoryTime()) >= 0);
        if (!filled && growth.isEmpty()) {
            return Optional.empty();
        }
        // Garbage that was promoted also piles up, until the old generation is collected.
        boolean certain = filled
                || oldCollections.points().stream()
                                .filter(old -> old.time()
                                        > lastCollection
                                                - growth.orElseThrow().over().toMillis() / 2)
                                .count()
                        >= 2;
        Claim claim = claim(certain, filled, peak);
        growth.ifPresent(found -> claim.evidence.add(0, "after collections it held " + found.inBytes()));
        claim.details.put("bytes", growth.map(Growth::rise).orElse(peak));
        if (filled) {
            claim.evidence.add(
                    0, "full collections left " + Words.bytes(peak) + " of " + Words.bytes(maxHeap) + " in use");
        } else if (!certain) {
            claim.evidence.add("some may be garbage, as the old generation has seldom been collected");
        }
        return Optional.of(claim);
    }

    private static long valueAt(List<Finding.Point> points, long time) {
        return points.stream()
                .filter(point -> point.time() <= time)
                .reduce((earlier, later) -> later)
                .map(Finding.Point::value)
                .orElse(0L);
    }

    private Claim claim(boolean certain, boolean filled, long peak) {
        Ranking<Frame> kept = new Ranking<>();
        List<Finding.Point> points = points();
        survivors.stream()
                .filter(survivor -> survivor.allocated() <= lastCollection)
                // Once the heap has been emptied again, what survives is not what filled it.
                .filter(survivor -> 4 * valueAt(points, survivor.seen()) >= peak)
                .forEach(survivor -> add(kept, survivor.stack(), 1));
        Ranking<Frame> ranking = kept.total() > 0 ? kept : allocations;
        String measure = ranking == kept
                ? " of the sampled objects that survived"
                : " of the sampled allocations, garbage included";
        List<Finding.Related> sites = ranking.rows().stream()
                .filter(row -> 20 * row.weight() >= ranking.total() && row.weight() > 0)
                .limit(SITES)
                .map(row -> new Finding.Related(100 * row.weight() / ranking.total() + "%" + measure, row.stack()))
                .toList();
        String summary = filled ? "The heap grew until it was full" : "The heap keeps growing";
        Claim claim = new Claim(
                Rule.HEAP_GROWTH,
                certain ? Severity.WARNING : Severity.INFO,
                "jvm.heap",
                sites.isEmpty() ? Stack.UNKNOWN : sites.get(0).stack(),
                1,
                count -> summary + (count > 1 ? ", in " + count + " JVMs" : ""));
        claim.related = sites;
        claim.trend = points();
        claim.advice =
                "This is on the Java side. See what keeps these objects reachable: jcmd PID JFR.dump path-to-gc-roots=true, or a heap dump.";
        return claim;
    }
}
