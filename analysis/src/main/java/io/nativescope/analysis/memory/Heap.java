package io.nativescope.analysis;

import io.nativescope.analysis.MemoryAccount.Allocation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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

    private static final Pattern YOUNG = Pattern.compile("New|Scavenge|Minor");

    private final Series afterCollection = new Series();
    private final Series oldCollections = new Series();
    private final FullCollections fullCollections = new FullCollections();
    private final Exhaustions exhaustions = new Exhaustions();
    private final HeapSites sites = new HeapSites();
    private long maxHeap;
    private long lastCollection;

    void accept(String type, Event event) {
        switch (type) {
            case "jdk.GCHeapConfiguration" -> maxHeap = event.number("maxSize");
            case "jdk.GCHeapSummary" -> addSummary(event);
            case "jdk.GarbageCollection" -> addCollection(event);
            case "jdk.OldObjectSample" -> sites.addSurvivor(event);
            case "jdk.AllocationRequiringGC" -> exhaustions.addLarge(event, event.number("size"));
            case "jdk.ObjectAllocationOutsideTLAB" -> exhaustions.addLarge(event, event.number("allocationSize"));
            case "OutOfMemory" -> exhaustions.addUncaught(event);
            default -> {}
        }
    }

    void addSample(Event event) {
        sites.addSample(event);
    }

    private void addSummary(Event event) {
        boolean after = event.text("when").equals("After GC");
        fullCollections.addSummary(event, after);
        if (after) {
            afterCollection.add(event.time(), event.number("heapUsed"));
        }
    }

    private void addCollection(Event event) {
        lastCollection = Math.max(lastCollection, event.time());
        if (!YOUNG.matcher(event.text("name")).find()) {
            oldCollections.add(event.time(), 1);
        }
        fullCollections.addCollection(event);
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

    boolean ranOut() {
        return wasFilled(peak());
    }

    private long peak() {
        return afterCollection.slices(0).stream()
                .mapToLong(Series.Slice::high)
                .max()
                .orElse(0);
    }

    private boolean wasFilled(long peak) {
        // If the heap had room to spare, the fault lies with the one allocation.
        boolean failed = 4 * peak >= maxHeap
                && failures().stream().anyMatch(failure -> failure.lackedHeap() && failure.bytes() <= 2 * peak);
        return maxHeap > 0 && (failed || fullCollections.lastResortFailed(maxHeap));
    }

    Optional<Claim> claim(Thresholds thresholds) {
        long peak = peak();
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

    private Claim claim(boolean certain, boolean filled, long peak) {
        List<Finding.Related> heaviest = sites.heaviest(points(), peak, lastCollection);
        String summary = filled ? "The heap grew until it was full" : "The heap keeps growing";
        Claim claim = new Claim(
                Rule.HEAP_GROWTH,
                certain ? Severity.WARNING : Severity.INFO,
                "jvm.heap",
                heaviest.isEmpty() ? Stack.UNKNOWN : heaviest.get(0).stack(),
                1,
                count -> summary + (count > 1 ? ", in " + count + " JVMs" : ""));
        claim.related = heaviest;
        claim.trend = points();
        claim.advice =
                "This is on the Java side. See what keeps these objects reachable: jcmd PID JFR.dump path-to-gc-roots=true, or a heap dump.";
        return claim;
    }
}
