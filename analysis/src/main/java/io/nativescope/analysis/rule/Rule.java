package io.nativescope.analysis;

import java.util.Locale;

/** What nativescope looks for. */
public enum Rule {
    HANDLE_LEAK("Native handle leak", "Handles of a native library are opened and never closed."),
    HANDLE_MISUSE("Native handle misuse", "A handle is closed twice, or by the wrong function."),
    LONG_CRITICAL_SECTION(
            "Long JNI critical section",
            "Native code holds an array or a string for so long that the collector may stall."),
    PIN_LEAK("JNI pin leak", "Array elements or string characters are never released."),
    PIN_MISMATCH("JNI release mismatch", "A release names another array or pointer, or is of the wrong sort."),
    ARRAY_OVERRUN("JNI array overrun", "Native code writes before or after an array."),
    JNI_CALL_IN_CRITICAL("JNI call in a critical section", "Another JNI function is called inside a critical section."),
    GLOBAL_REF_LEAK("JNI global reference leak", "Global or weak global references pile up from one site."),
    MPI_REQUEST_LEAK("MPI request leak", "A request is never completed or freed."),
    MPI_REQUEST_STALLED("MPI request stalled", "A request has been waited for too long."),
    MPI_BUFFER_COLLECTED("MPI buffer collected", "A buffer is collected while its request is active."),
    MPI_BUFFER_RACE(
            "MPI buffer race",
            "A send buffer changes before completion, or an active receive overlaps another request."),
    DEADLOCK("Deadlock", "Threads wait for each other's locks."),
    HEAP_GROWTH("Heap growth", "What is left in the heap after a collection keeps growing."),
    UNTRACKED_NATIVE_GROWTH(
            "Untracked native growth", "The process keeps growing, and nothing that is watched explains it.");

    private final String title;
    private final String description;

    Rule(String title, String description) {
        this.title = title;
        this.description = description;
    }

    /** The name in reports, such as {@code handle-leak}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String title() {
        return title;
    }

    public String description() {
        return description;
    }
}
