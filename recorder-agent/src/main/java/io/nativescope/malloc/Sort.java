package io.nativescope.malloc;

import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Kind;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.KindTraits.Family;

/** What a record in the C library's table stands for. The order is that of {@code Sort} in blocks.h. */
enum Sort {
    MALLOC("malloc"),
    /** From an allocator that a library has brought along. */
    BUNDLED("malloc"),
    MAPPING("mmap"),
    SHARED("mmap"),
    /** A mapping that is made as an allocator makes them. */
    ARENA("mmap"),
    /** The same, and it could not be written at first. Only its resident pages count. */
    RESERVED("mmap"),
    FILE(
            Family.DESCRIPTOR,
            "os.file",
            "file descriptor",
            "Close the stream, channel or directory stream on every path, with try-with-resources."),
    SOCKET(
            Family.DESCRIPTOR,
            "os.socket",
            "socket",
            "Close the socket or connection on every path, or share one client."),
    SELECTOR(
            Family.DESCRIPTOR,
            "os.selector",
            "selector",
            "Close the selector, or shut down the event loop group or client that has it. Or share one."),
    PIPE(Family.DESCRIPTOR, "os.pipe", "pipe end", "Close both ends of the pipe, or all three streams of the process."),
    OTHER_DESCRIPTOR(
            Family.DESCRIPTOR,
            "os.descriptor",
            "descriptor",
            "Close what opened it on every path. ls -l /proc/PID/fd shows what they are."),
    LOCAL_REFERENCES(
            Family.LOCAL,
            "jni.local-ref",
            "local reference",
            "Call DeleteLocalRef in the loop, or put each round between PushLocalFrame and PopLocalFrame. Each reference keeps its object in the heap."),
    ATTACHED_THREAD(
            Family.THREAD,
            "jni.attached-thread",
            "attached thread",
            "Call DetachCurrentThread before the thread ends, as in the destructor of a pthread key.");

    private static final Sort[] ALL = values();

    private final KindTraits traits;
    private final String kind;
    private final String noun;
    private final String advice;

    Sort(String kind) {
        traits = new KindTraits(Family.BLOCK, KindTraits.Unit.BYTES, false);
        this.kind = kind;
        noun = "";
        advice = "";
    }

    Sort(Family family, String kind, String noun, String advice) {
        traits = KindTraits.of(family);
        this.kind = kind;
        this.noun = noun;
        this.advice = advice;
    }

    static Sort of(long index) {
        return ALL[(int) index];
    }

    boolean isMemory() {
        return traits.family() == Family.BLOCK;
    }

    Kind kindIn(Ledger ledger) {
        return ledger.kind(kind, noun, advice, traits);
    }
}
