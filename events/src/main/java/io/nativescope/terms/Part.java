package io.nativescope.terms;

import java.util.LinkedHashMap;
import java.util.Map;

/** A part of a process's resident memory. */
public enum Part {
    HEAP("heap", "Java heap"),
    CLASSES_AND_CODE("classesAndCode", "Classes and code"),
    THREAD_STACKS("threadStacks", "Thread stacks"),
    JVM_OTHER("jvmOther", "Other JVM memory"),
    DIRECT_BUFFERS("directBuffers", "Direct buffers"),
    MAPPINGS("mappings", "Mapped files"),
    MALLOC("malloc", "Live malloc"),
    ALLOCATOR_KEPT("allocatorKept", "Kept by the allocator"),
    REST("rest", "The rest");

    /** The fields of {@code MemoryEvent} that the parts follow from. */
    public record Figures(
            long resident,
            long anonymous,
            long mapped,
            long heapResident,
            long heapTouched,
            long stacks,
            long direct,
            long nonHeap,
            long jvmOther,
            long allocatorKept,
            long malloc) {}

    private final String id;
    private final String title;

    Part(String id, String title) {
        this.id = id;
        this.title = title;
    }

    /** Its key in JSON. */
    public String id() {
        return id;
    }

    public String title() {
        return title;
    }

    /**
     * Splits the resident size. Some figures tell what is allocated, which may not all have been touched. So each part
     * gets at most what the more exact ones have left, and the parts add up.
     */
    public static Map<Part, Long> split(Figures event) {
        Map<Part, Long> claims = new LinkedHashMap<>();
        claims.put(MAPPINGS, event.mapped() > 0 ? event.mapped() : event.resident() - event.anonymous());
        claims.put(HEAP, event.heapResident() > 0 ? event.heapResident() : event.heapTouched());
        claims.put(THREAD_STACKS, event.stacks());
        claims.put(DIRECT_BUFFERS, event.direct());
        claims.put(CLASSES_AND_CODE, event.nonHeap());
        claims.put(JVM_OTHER, event.jvmOther());
        claims.put(ALLOCATOR_KEPT, event.allocatorKept());
        claims.put(MALLOC, event.malloc());
        claims.put(REST, Long.MAX_VALUE);

        long left = event.resident();
        for (Map.Entry<Part, Long> claim : claims.entrySet()) {
            claim.setValue(Math.max(0, Math.min(left, claim.getValue())));
            left -= claim.getValue();
        }
        return claims;
    }
}
