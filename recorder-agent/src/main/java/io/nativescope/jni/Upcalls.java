package io.nativescope.jni;

import io.nativescope.isolation.AgentErrors;

/** What the C library calls. It does so on the application's thread, outside any critical section. */
final class Upcalls {
    // These are set before the hooks are in place.
    static Pins pins;
    static CriticalSections sections;
    static JniFaults faults;

    /** A store needs no room on the stack or in the heap, which may be what has run out. */
    private static volatile Throwable lastError;

    private Upcalls() {}

    static void reportError(AgentErrors errors) {
        Throwable error = lastError;
        if (error != null) {
            lastError = null;
            errors.report(JniWatch.SUBJECT, error);
        }
    }

    static int takeSite(int kind, int caller, int shift) {
        try {
            return pins.takeSite(kind, caller, shift);
        } catch (Throwable error) {
            lastError = error;
            return -1;
        }
    }

    static void sectionEnded(int caller, int type, int length, long nanos, long activeNanos) {
        try {
            sections.ended(caller, type, length, nanos, activeNanos);
        } catch (Throwable error) {
            lastError = error;
        }
    }

    static void foundFault(
            int problem,
            int holdType,
            int caller,
            long count,
            String function,
            int type,
            long bytes,
            long reach,
            byte[] nativeStack) {
        try {
            faults.found(
                    new JniFaults.Fault(problem, holdType, caller, count, function, type, bytes, reach), nativeStack);
        } catch (Throwable error) {
            lastError = error;
        }
    }
}
