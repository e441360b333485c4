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
    private static final Standalone INSTANCE = new Standalone();

    private final Ledger ledger = new Ledger(Mode.PRODUCTION, Ledger.defaultMaxBytes());
    private final List<ReportedKind> kinds = new ArrayList<>();

    /** Only the agent can wait for the application's shutdown hooks. */
    private final PeriodicEvents events = new PeriodicEvents(
            ledger,
            new ThisJvm(Mode.PRODUCTION, false),
            () -> Thread.currentThread().getName().equals("JFR Shutdown Hook") ? "exit-with-hooks-running" : "");

    private volatile boolean counting;

    private Standalone() {}

    static Counter counter(Class<?> library, String name, String noun, String advice) {
        return INSTANCE.add(new ReportedKind(INSTANCE.ledger, library.getName(), name, noun, advice));
    }

    /** Starts counting, unless that has been done. Call it only while something records. */
    static void resume() {
        INSTANCE.start();
    }

    private synchronized Counter add(ReportedKind kind) {
        kinds.add(kind);
        return new Counter() {
            @Override
            public boolean isCounting() {
                return counting;
            }

            @Override
            public void opened(long handle, String label, long bytes) {
                kind.opened(handle, label, bytes);
            }

            @Override
            public void closed(long handle) {
                kind.closed(handle);
            }
        };
    }

    private synchronized void start() {
        if (!counting) {
            // Closes were not seen while nothing was counted.
            kinds.forEach(ReportedKind::forget);
            Thread thread = new Thread(null, this::review, "nativescope", 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(null);
            thread.start();
            events.register(task -> task);
            events.beginChunk();
            counting = true;
        }
    }

    private void review() {
        for (int idle = 0; idle < IDLE_SECONDS; ) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            Thread.interrupted();
            try {
                ledger.review();
                // An agent that has attached takes over.
                boolean needed = Recordings.anyRuns() && AgentCounter.agentsClass() == null;
                idle = !needed ? IDLE_SECONDS : ledger.live() == 0 ? idle + 1 : 0;
            } catch (VirtualMachineError heapIsFull) {
                // An error that ended this thread would reach the application's handler.
            }
        }
        stop();
    }

    private synchronized void stop() {
        counting = false;
        events.remove();
    }
}
