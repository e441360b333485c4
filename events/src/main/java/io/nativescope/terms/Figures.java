package io.nativescope.terms;

import java.util.LinkedHashMap;
import java.util.Map;

/** The fields of one {@code MemoryEvent} that the memory account follows from. */
public record Figures(
        long resident,
        long anonymous,
        long mapped,
        long shared,
        long heapResident,
        long heapTouched,
        long heapCommitted,
        long stacks,
        long direct,
        long nonHeap,
        long jvmOther,
        long allocatorKept,
        long malloc,
        long threads,
        long pooledThreads) {
    public static final String RESIDENT = "resident";
    /** What the kernel cannot drop, beyond the heap, classes, code and direct buffers. */
    public static final String OUTSIDE_JAVA = "outsideJava";
    /** By as much as this rises, {@link #OUTSIDE_JAVA} may rise for the JVM's own good reasons. */
    public static final String UNCERTAINTY = "uncertainty";
    /** Without those that a pool's maximum limits. */
    public static final String THREADS = "threads";
    /** What is in the heap outside its eden. It has a history, though it is not among {@link #byName}. */
    public static final String HEAP_KEPT = "heapKept";

    /** Whether the hooks on the allocator gave their part. Otherwise most native memory is in the rest. */
    public boolean isHooked() {
        return stacks > 0;
    }

    /**
     * Splits the resident size. Some figures tell what is allocated, which may not all have been touched. So each part gets at
     * most what the more exact ones have left, and the parts add up.
     */
    public Map<Part, Long> parts() {
        Map<Part, Long> claims = new LinkedHashMap<>();
        claims.put(Part.MAPPINGS, mapped > 0 ? mapped : resident - anonymous);
        claims.put(Part.SHARED, shared);
        claims.put(Part.HEAP, heap());
        claims.put(Part.THREAD_STACKS, stacks);
        claims.put(Part.DIRECT_BUFFERS, direct);
        claims.put(Part.CLASSES_AND_CODE, nonHeap);
        claims.put(Part.JVM_OTHER, jvmOther);
        claims.put(Part.ALLOCATOR_KEPT, allocatorKept);
        claims.put(Part.MALLOC, malloc);
        claims.put(Part.REST, Long.MAX_VALUE);
        long left = resident;
        for (Map.Entry<Part, Long> claim : claims.entrySet()) {
            claim.setValue(Math.max(0, Math.min(left, claim.getValue())));
            left -= claim.getValue();
        }
        return claims;
    }

    /** The figures that are followed over time: those named above, and each part by its id. */
    public Map<String, Long> byName() {
        Map<String, Long> all = new LinkedHashMap<>();
        parts().forEach((part, bytes) -> all.put(part.id(), bytes));
        all.put(RESIDENT, resident);
        all.put(OUTSIDE_JAVA, anonymous + shared - heap() - nonHeap - direct);
        // The JVM's own native memory grows with its classes, heap and pools, and the heap's part may be an estimate.
        all.put(
                UNCERTAINTY,
                2 * nonHeap
                        + (heapResident > 0 ? heapCommitted / 16 : heapTouched / 4 + heapCommitted / 4)
                        + pooledThreads * (256 << 10));
        all.put(THREADS, threads - pooledThreads);
        return all;
    }

    private long heap() {
        return heapResident > 0 ? heapResident : heapTouched;
    }
}
