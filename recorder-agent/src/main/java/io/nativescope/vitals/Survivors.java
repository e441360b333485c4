package io.nativescope.vitals;

import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.recording.Repository;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/**
 * JFR samples the objects that stay in the heap, and writes them out only when a recording ends. A JVM that is running, or
 * was killed, would have none to show, so a chunk is ended, which writes them too, whenever the heap reaches a new height.
 */
public final class Survivors {
    private static final int STEPS = 6;
    private static final int LOOKS = 10;

    private final long[] recent = new long[LOOKS];
    private final Repository repository;
    private int looks;
    private long step;

    public Survivors(Repository repository) {
        this.repository = repository;
    }

    /** Call once a second. The least that was in use over some seconds stands for what collections leave. */
    public void review() {
        Runtime jvm = Runtime.getRuntime();
        recent[looks] = keptInHeap();
        looks = (looks + 1) % LOOKS;
        long least = Long.MAX_VALUE;
        for (long used : recent) {
            least = Math.min(least, used);
        }
        if (least / (jvm.maxMemory() / STEPS) > step) {
            step = least / (jvm.maxMemory() / STEPS);
            repository.endChunk();
        }
    }

    /** A quiet program can take minutes to fill its eden, and none of that has survived anything. */
    static long keptInHeap() {
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        if (ThisJvm.hasManagement()) {
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
                used -= pool.getName().contains("Eden") ? pool.getUsage().getUsed() : 0;
            }
        }
        return used;
    }
}
