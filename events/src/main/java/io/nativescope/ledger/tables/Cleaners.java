package io.nativescope.ledger.tables;

import io.nativescope.jit.ForceInline;
import java.util.Set;

/** Tells a close by the program from one that the collector brought about. */
final class Cleaners {
    private static final Class<?> CLEANER = jdkClass("jdk.internal.misc.InnocuousThread");
    private static final Class<?> FINALIZER = jdkClass("java.lang.ref.Finalizer$FinalizerThread");
    private static final Class<?> REFERENCE_HANDLER = jdkClass("java.lang.ref.Reference$ReferenceHandler");
    private static final Set<String> CALLERS = Set.of(
            "jdk.internal.ref.CleanerImpl",
            "java.lang.ref.Finalizer",
            "java.lang.ref.Reference",
            "sun.java2d.Disposer");

    /** The thread of {@code System.runFinalization}. A name's hash is quicker to reach than its letters. */
    private static final int SECONDARY_FINALIZER = "Secondary finalizer".hashCode();

    private static final int DISPOSER = "Java2D Disposer".hashCode();

    private Cleaners() {}

    /** Quick on the program's own threads, and so blind to a cleaner that was given a thread factory. */
    static boolean isCalling() {
        return mayBeCalling() && isOnStack();
    }

    @ForceInline
    static boolean mayBeCalling() {
        Thread thread = Thread.currentThread();
        Class<?> type = thread.getClass();
        if (type == Thread.class) {
            int name = thread.getName().hashCode();
            return name == SECONDARY_FINALIZER || name == DISPOSER;
        }
        return type == CLEANER || type == FINALIZER || type == REFERENCE_HANDLER;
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
