package io.nativescope.recording;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.Worker;
import io.nativescope.terms.Mode;
import io.nativescope.weave.EntryHook;

/**
 * Writes the last snapshot when the application calls {@code Runtime.halt}, which runs no shutdown hook. None of the
 * application's code may run after that call, so its threads are suspended meanwhile. Where they cannot be, nothing waits.
 */
public final class Halt extends EntryHook {
    private static final int PATIENCE_MILLIS = 500;

    /** In check mode the last snapshot is the verdict, and the search for lost blocks comes before it. */
    private static final int CHECKING_PATIENCE_MILLIS = 120_000;

    private final int patience;
    private final Shutdown shutdown;
    private final Worker housekeeper;
    private final Runnable write;

    public Halt(
            Shutdown shutdown,
            Worker housekeeper,
            Repository repository,
            Mode mode,
            Runnable finish,
            Runnable lastSnapshot) {
        // Runtime.halt comes here once a security manager has allowed it.
        super(Internal.HALT);
        patience = mode == Mode.CHECK ? CHECKING_PATIENCE_MILLIS : PATIENCE_MILLIS;
        this.shutdown = shutdown;
        this.housekeeper = housekeeper;
        write = () -> {
            try {
                awaitSuspension(PATIENCE_MILLIS);
                if (mode == Mode.CHECK) {
                    finish.run();
                }
                lastSnapshot.run();
                repository.flush();
            } finally {
                written();
            }
        };
    }

    /** A second thread that halts must stop here. Suspended a moment later, it would hold the JDK's lock on halting. */
    @Override
    public synchronized void called(long number, Object object, Object name) {
        if (!shutdown.hasGivenUp
                && NativeLibrary.isLoaded()
                && Repository.isRecording()
                && !hasVirtualThreads()
                && shutdown.halting()) {
            housekeeper.submit(write);
            suspendOthersUntilWritten(Thread.currentThread(), AgentThread.class, patience);
        }
    }

    /** A virtual thread runs on when its carrier is suspended. */
    private static boolean hasVirtualThreads() {
        for (Thread thread : AgentThread.allThreads()) {
            if (thread.getClass().getName().equals(Internal.CARRIER_THREAD.type())) {
                return true;
            }
        }
        return false;
    }

    /**
     * Suspends the application's other threads for good, and waits for {@link #written}. It waits in C, because any Java
     * code might need a lock that a suspended thread holds.
     */
    private static native void suspendOthersUntilWritten(Thread halting, Class<?> agentThreads, int millis);

    private static native void awaitSuspension(int millis);

    private static native void written();
}
