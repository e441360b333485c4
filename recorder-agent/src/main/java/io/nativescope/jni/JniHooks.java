package io.nativescope.jni;

/** The C library's functions. A caller is the index of a place in native code, and keeps its meaning for good. */
final class JniHooks {
    private JniHooks() {}

    /** Hooks the JNI function table. */
    static native boolean install(
            Class<?> upcalls,
            String jdkFolder,
            boolean checking,
            boolean attached,
            long maxGuard,
            long maxMemory,
            long reportFrom);

    /** Sets how long a critical section must last for {@link Upcalls#sectionEnded}. */
    static native void reportFrom(long nanos);

    /** Sets the size of the largest array to guard, or -1 for none. */
    static native void guardUpTo(long bytes);

    /** Has one of a caller's holds in {@code 2^shift} sampled. */
    static native void setShift(int caller, int shift);

    /** The caller's library and symbol, on two lines. {@code asExported} is as in os.h. */
    static native byte[] describe(int caller, boolean asExported);

    static native boolean overflowed();

    /** How many holds of a kind were ever taken, how many are in the table, and how many more are live. */
    static native long[] totals(int kind);

    /**
     * For the holds whose site is not among the sorted {@code siteIds}, and then for each of those sites: their number,
     * their weight, and the oldest's nanoseconds.
     */
    static native long[] countBySite(int kind, int[] siteIds, long minAgeNanos);

    /** For each caller in turn: the number of its critical sections, and their nanoseconds. */
    static native long[] sections();

    /** How many gets had no guard because of the budget, and the caller with the most of them. */
    static native long[] unguarded();

    /** For each section that is open: its thread, its caller, when it began, and its nanoseconds so far. */
    static native long[] held();

    /** Where that thread's section began, for {@code NativeLibrary.stack}. */
    static native byte[] heldStack(long thread);

    /** Notes that a section is on disk, so that it is not printed on standard error. */
    static native void markRecorded(long thread, long since);

    /** Never returns. Prints on standard error the sections held this long that have not been marked. */
    static native void watch(long nanos);
}
