package io.nativescope.vitals;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.Map;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/**
 * JFR samples the objects that stay in the heap, and writes them out only when a recording ends. A JVM that is running, or
 * was killed, would have none to show, so a moment's recording is made whenever the heap reaches a new height.
 */
public final class Survivors {
    private static final int STEPS = 6;
    private static final int LOOKS = 10;

    private final long[] recent = new long[LOOKS];
    private int looks;
    private long step;

    /** Call once a second. The least that was in use over some seconds stands for what collections leave. */
    public void review() {
        Runtime jvm = Runtime.getRuntime();
        recent[looks] = jvm.totalMemory() - jvm.freeMemory() - inEden();
        looks = (looks + 1) % LOOKS;
        long least = Long.MAX_VALUE;
        for (long used : recent) {
            least = Math.min(least, used);
        }
        if (least / (jvm.maxMemory() / STEPS) > step) {
            step = least / (jvm.maxMemory() / STEPS);
            write();
        }
    }

    /** A quiet program can take minutes to fill its eden, and none of that has survived anything. */
    private static long inEden() {
        long used = 0;
        if (ModuleLayer.boot().findModule("java.management").isPresent()) {
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
                used += pool.getName().contains("Eden") ? pool.getUsage().getUsed() : 0;
            }
        }
        return used;
    }

    /** This ends the chunk too, so all that has been committed is then on disk. */
    static void write() {
        if (FlightRecorder.isInitialized()
                && FlightRecorder.getFlightRecorder().getRecordings().stream()
                        .anyMatch(recording -> recording.getState() == RecordingState.RUNNING)) {
            try (Recording moment = new Recording(
                    Map.of("jdk.OldObjectSample#enabled", "true", "jdk.OldObjectSample#cutoff", "0 ns"))) {
                moment.setName("nativescope-survivors");
                moment.start();
                moment.stop();
            }
        }
    }
}
