package io.nativescope.ledger.table;

import java.util.Set;

/** Tells a close by the program from one that the collector brought about. */
public final class Cleaners {
    private static final Class<?> CLEANER = jdkClass("jdk.internal.misc.InnocuousThread");
    private static final Class<?> FINALIZER = jdkClass("java.lang.ref.Finalizer$FinalizerThread");
    private static final Class<?> REFERENCE_HANDLER = jdkClass("java.lang.ref.Reference$ReferenceHandler");
    private static final Set<String> CALLERS = Set.of(
            "jdk.internal.ref.CleanerImpl",
            "java.lang.ref.Finalizer",
            "java.lang.ref.Reference",
            "sun.java2d.Disposer");

    private Cleaners() {}

    /** Whether this JDK has the threads that it looks for. */
    public static boolean areKnown() {
        return CLEANER != null && FINALIZER != null && REFERENCE_HANDLER != null;
    }

    static boolean isJdksThread() {
        Class<?> type = Thread.currentThread().getClass();
        return type == CLEANER || type == FINALIZER || type == REFERENCE_HANDLER;
    }

    /** Quick on the program's own threads, and so blind to a cleaner that was given a thread factory. */
    static boolean mayBeCalling() {
        String name = Thread.currentThread().getName();
        return isJdksThread() || name.equals("Secondary finalizer") || name.equals("Java2D Disposer");
    }

    static boolean isOnStack() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (CALLERS.contains(frame.getClassName())) {
                return true;
            }
        }
        return false;
    }

    /** Null in a JDK that lacks it. */
    private static Class<?> jdkClass(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException | SecurityException e) {
            return null;
        }
    }
}
