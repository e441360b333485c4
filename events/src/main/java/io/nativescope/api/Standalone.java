package io.nativescope.api;

import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.ReportedKind;
import io.nativescope.ledger.output.PeriodicEvents;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The least of the agent's work, for a JVM without it: a ledger, snapshots for recordings, and a review each second.
 *
 * <p>JFR's hooks and the thread keep this class's loader alive, which may be an application's that is to be undeployed. So
 * both go when the recordings stop, or when no handle has been live for some seconds.
 */
final class Standalone {
    private static final int IDLE_SECONDS = 3;
    private static final Ledger LEDGER = new Ledger(Mode.PRODUCTION, Ledger.defaultMaxBytes());
    private static final List<ReportedKind> KINDS = new ArrayList<>();

    /** Only the agent can wait for the application's shutdown hooks. */
    private static final PeriodicEvents EVENTS = new PeriodicEvents(
            LEDGER,
            new ThisJvm(Mode.PRODUCTION, false),
            () -> Thread.currentThread().getName().equals("JFR Shutdown Hook") ? "exit-with-hooks-running" : "");

    private static volatile boolean counting;

    private Standalone() {}

    static boolean isCounting() {
        return counting;
    }

    static synchronized ReportedKind kind(Class<?> library, String name, String noun, String advice) {
        KINDS.add(new ReportedKind(LEDGER, library.getName(), name, noun, advice));
        return KINDS.get(KINDS.size() - 1);
    }

    /** Starts counting, unless that has been done. Call it only while something records. */
    static synchronized void resume() {
        if (!counting) {
            // Closes were not seen while nothing was counted.
            KINDS.forEach(ReportedKind::forget);
            Thread thread = new Thread(null, Standalone::review, "nativescope", 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(null);
            thread.start();
            EVENTS.register(task -> task);
            EVENTS.beginChunk();
            counting = true;
        }
    }

    private static void review() {
        for (int idle = 0; idle < IDLE_SECONDS; ) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            Thread.interrupted();
            try {
                LEDGER.review();
                // An agent that has attached takes over.
                boolean needed = HandleKind.anyRecordingRuns() && Counter.agentsClass() == null;
                idle = !needed ? IDLE_SECONDS : LEDGER.live() == 0 ? idle + 1 : 0;
            } catch (VirtualMachineError heapIsFull) {
                // An error that ended this thread would reach the application's handler.
            }
        }
        stop();
    }

    private static synchronized void stop() {
        counting = false;
        EVENTS.remove();
    }
}
