package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.trend.Series;
import io.nativescope.terms.Figures;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One JVM's heap, mostly from the JDK's own events. */
public final class Heap {
    private static final Pattern YOUNG = Pattern.compile("New|Scavenge|Minor");

    private final Series afterCollection = new Series();
    private final Series collections = new Series();
    private final Series oldCollections = new Series();
    private final FullCollections fullCollections = new FullCollections();
    private final LargeAllocations allocations = new LargeAllocations();
    private final HeapSites sites = new HeapSites();
    private final EarlierFigures earlier;
    private long maxHeap;
    private long lastCollection;
    private boolean wasAskedToCollect;

    public Heap(Router router) {
        earlier = new EarlierFigures(router);
        router.on(JdkEvents.GCHeapConfiguration.class, event -> maxHeap = event.maxSize())
                .on(JdkEvents.GCHeapSummary.class, this::addSummary)
                .on(JdkEvents.GarbageCollection.class, this::addCollection)
                .on(JdkEvents.OldObjectSample.class, sites::addSurvivor)
                .onDemand(JdkEvents.ObjectAllocationSample.class, sites::addSample)
                .inWindow(
                        JdkEvents.AllocationRequiringGC.class,
                        event -> allocations.add(event.time(), event.size(), "", event.stackTrace()))
                .inWindow(
                        JdkEvents.ObjectAllocationOutsideTLAB.class,
                        event -> allocations.add(
                                event.time(), event.allocationSize(), event.objectClass(), event.stackTrace()))
                .inWindow(AgentEvents.OutOfMemory.class, allocations::addUncaught);
    }

    /** The names of the events that describe a heap. */
    public static Set<String> eventTypes() {
        Router router = new Router();
        new Heap(router);
        return router.types();
    }

    private void addSummary(JdkEvents.GCHeapSummary event) {
        fullCollections.addSummary(event);
        if (event.isAfter()) {
            afterCollection.add(event.time(), event.heapUsed());
        }
    }

    private void addCollection(JdkEvents.GarbageCollection event) {
        lastCollection = Math.max(lastCollection, event.time());
        if (!YOUNG.matcher(event.name()).find()) {
            oldCollections.add(event.time(), 1);
        }
        wasAskedToCollect |= event.cause().equals("System.gc()");
        collections.add(event.time(), 1);
        fullCollections.addCollection(event);
    }

    /** What collections left in use. */
    public Series afterCollection() {
        return afterCollection;
    }

    /** The same, from the JVM's start. */
    public Series overWholeLife() {
        return earlier.before(afterCollection, Figures.HEAP_KEPT);
    }

    /** The most that a collection left in use. */
    public long peak() {
        return afterCollection.peakSince(0);
    }

    /** The heap's limit, or 0 if it is not known. */
    public long max() {
        return maxHeap;
    }

    /** About how often the old generation was collected in this time before the last collection. */
    public long oldCollectionsInLast(Duration time) {
        return oldCollections.buckets().stream()
                .filter(old -> old.time() > lastCollection - time.toMillis())
                .count();
    }

    /** Whether there was a collection in each half of this time before {@code end}. Garbage would not have lasted. */
    public boolean wasCollectedThroughout(Duration time, long end) {
        return areThroughout(collections, time, end);
    }

    /** The same for the collections that can unload classes. */
    public boolean wasOldCollectedThroughout(Duration time, long end) {
        return areThroughout(oldCollections, time, end);
    }

    /** Whether a call of {@code System.gc} has had its effect. */
    public boolean wasAskedToCollect() {
        return wasAskedToCollect;
    }

    private static boolean areThroughout(Series collections, Duration time, long end) {
        long half = time.toMillis() / 2;
        return Stream.of(end - half, end)
                .allMatch(until ->
                        collections.buckets().stream().anyMatch(at -> at.time() > until - half && at.time() <= until));
    }

    /** The lines that fill it, the heaviest first. */
    public List<LabelledStack> heaviestSites() {
        return sites.heaviest(afterCollection.points(), peak(), lastCollection);
    }

    public List<MemoryAccount.Allocation> large() {
        return allocations.large();
    }

    public List<MemoryAccount.Allocation> failures() {
        return allocations.failures(afterCollection, maxHeap);
    }

    public boolean ranOut() {
        long peak = peak();
        // If the heap had room to spare, the fault lies with the one allocation.
        boolean failed = 4 * peak >= maxHeap
                && failures().stream().anyMatch(failure -> failure.lackedHeap() && failure.bytes() <= 2 * peak);
        return maxHeap > 0 && (failed || fullCollections.lastResortFailed(maxHeap));
    }
}
