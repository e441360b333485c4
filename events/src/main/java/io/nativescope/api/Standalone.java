package io.nativescope.ledger;

import io.nativescope.events.SnapshotEvent;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import jdk.jfr.FlightRecorder;

/**
 * The least of the agent's work, for a JVM without it: snapshots for recordings, and a review each second.
 *
 * <p>JFR's hooks and the thread keep this class's loader alive, which may be an application's that is to be undeployed. So
 * both go when the recordings stop, or when no handle has been live for some seconds.
 */
final class Standalone implements Runnable {
    private static final int IDLE_SECONDS = 3;

    private final Ledger ledger;
    private final Consumer<Runnable> stop;
    private final PeriodicEvents hooks;

    private Standalone(Ledger ledger, Consumer<Runnable> stop, PeriodicEvents hooks) {
        this.ledger = ledger;
        this.stop = stop;
        this.hooks = hooks;
    }

    /** This does not start the flight recorder, and takes none of its locks. */
    static boolean isRecording() {
        return FlightRecorder.isInitialized() && new SnapshotEvent().isEnabled();
    }

    /** {@code stop} is called at the end, and must run the task that it is given. */
    static void start(Ledger ledger, Consumer<Runnable> stop) {
        ThisJvm jvm = new ThisJvm(Mode.PRODUCTION, false);
        // Only the agent can wait for the application's shutdown hooks.
        PeriodicEvents hooks = new PeriodicEvents(ledger, jvm, () -> isExiting() ? "exit-with-hooks-running" : "");
        Thread thread = new Thread(null, new Standalone(ledger, stop, hooks), "nativescope", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        thread.start();
        hooks.register(task -> task);
        hooks.beginChunk();
    }

    private static boolean isExiting() {
        return Thread.currentThread().getName().equals("JFR Shutdown Hook");
    }

    @Override
    public void run() {
        for (int idle = 0; idle < IDLE_SECONDS && isRecording(); ) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            Thread.interrupted();
            try {
                ledger.review();
                idle = ledger.live() == 0 ? idle + 1 : 0;
            } catch (VirtualMachineError heapIsFull) {
                // An error that ended this thread would reach the application's handler.
            }
        }
        stop.accept(hooks::remove);
    }
}
