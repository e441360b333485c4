package io.nativescope.jni;

import io.nativescope.agent.Mishaps;

/** What the C library calls. It does so on the application's thread, outside any critical section. */
final class Upcalls {
    private static Pins pins;
    private static Sections sections;
    private static JniFaults faults;
    private static Mishaps mishaps;

    private Upcalls() {}

    static void connect(Pins pins, Sections sections, JniFaults faults, Mishaps mishaps) {
        Upcalls.pins = pins;
        Upcalls.sections = sections;
        Upcalls.faults = faults;
        Upcalls.mishaps = mishaps;
    }

    static int takeSite(int kind, int caller, int shift) {
        try {
            return pins.takeSite(kind, caller, shift);
        } catch (Throwable error) {
            mishaps.report(Pinning.SUBJECT, error);
            return -1;
        }
    }

    static void sectionEnded(int caller, Object held, long nanos) {
        try {
            sections.ended(caller, held, nanos);
        } catch (Throwable error) {
            mishaps.report(Pinning.SUBJECT, error);
        }
    }

    static void foundFault(
            int problem, int sort, int caller, long count, String function, int type, long bytes, long reach) {
        try {
            faults.found(new JniFaults.Fault(problem, sort, caller, count, function, type, bytes, reach));
        } catch (Throwable error) {
            mishaps.report(Pinning.SUBJECT, error);
        }
    }
}
