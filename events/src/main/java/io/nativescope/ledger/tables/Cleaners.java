package io.nativescope.ledger.tables;

import java.util.Set;

/** Tells a close by the program from one that the collector brought about. */
final class Cleaners {
    private static final Set<String> THREADS = Set.of(
            "jdk.internal.misc.InnocuousThread",
            "java.lang.ref.Finalizer$FinalizerThread",
            "java.lang.ref.Reference$ReferenceHandler");
    private static final Set<String> CALLERS =
            Set.of("jdk.internal.ref.CleanerImpl", "java.lang.ref.Finalizer", "java.lang.ref.Reference");

    /** The thread of {@code System.runFinalization}. A name's hash is quicker to reach than its letters. */
    private static final int SECONDARY_FINALIZER = "Secondary finalizer".hashCode();

    private Cleaners() {}

    /** Quick on the program's own threads, and so blind to a cleaner that was given a thread factory. */
    static boolean isCalling() {
        Thread thread = Thread.currentThread();
        boolean possible = thread.getClass() == Thread.class
                ? thread.getName().hashCode() == SECONDARY_FINALIZER
                : THREADS.contains(thread.getClass().getName());
        return possible && isOnStack();
    }

    static boolean isOnStack() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (CALLERS.contains(frame.getClassName())) {
                return true;
            }
        }
        return false;
    }
}
