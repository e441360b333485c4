package io.nativescope.terms;

/** A part of a process's resident memory. */
public enum Part {
    HEAP("heap", "Java heap"),
    CLASSES_AND_CODE("classesAndCode", "Classes and code"),
    THREAD_STACKS("threadStacks", "Thread stacks"),
    JVM_OTHER("jvmOther", "Other JVM memory"),
    DIRECT_BUFFERS("directBuffers", "Direct buffers"),
    MAPPINGS("mappings", "Mapped files"),
    SHARED("sharedMemory", "Shared memory"),
    MALLOC("malloc", "Live malloc"),
    ALLOCATOR_KEPT("allocatorKept", "Kept by the allocator"),
    REST("rest", "The rest");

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
}
