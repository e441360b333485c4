package io.nativescope.recording;

import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.weave.EntryHook;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/**
 * Knows how the JVM is ending. JFR's shutdown hook runs beside the application's, and the last snapshot must not count as
 * leaked what those are about to close. So JFR's hook is made to wait for them, before it takes any lock.
 */
public final class Shutdown extends EntryHook {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);

    /** A hook may be waiting for another recording's file, which JFR's hook writes. */
    private static final long PATIENCE_BESIDE_OTHERS_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** The JDK drops its own reference to this map when shutdown begins, and then no longer changes it. */
    private final Map<?, ?> hooks;

    private final List<Runnable> lastTasks = new CopyOnWriteArrayList<>();
    private final AtomicReference<String> ending = new AtomicReference<>();

    public Shutdown(JdkInternals internals) {
        super(Internal.SHUTDOWN_HOOK);
        hooks = (Map<?, ?>) internals.staticValue(Internal.APPLICATION_HOOKS);
    }

    /** Adds a task to run after the application's hooks, and before the last snapshot. */
    public void beforeLastSnapshot(Runnable task) {
        lastTasks.add(task);
    }

    /** How the JVM is ending, or an empty string if it is not. */
    public String ending() {
        return Objects.requireNonNullElse(ending.get(), "");
    }

    /** Notes a halt. Returns false if JFR's hook is already writing the last chunk, or has written it. */
    boolean halting() {
        return ending.compareAndSet(null, "halt");
    }

    @Override
    public void called(long number, Object object, Object name) {
        boolean finished = awaitHooks();
        lastTasks.forEach(Runnable::run);
        ending.compareAndSet(null, signal().orElse(finished ? "exit" : "exit-with-hooks-running"));
    }

    private boolean awaitHooks() {
        if (hooks == null) {
            return false;
        }
        long patience = PATIENCE_NANOS;
        for (Recording recording : FlightRecorder.getFlightRecorder().getRecordings()) {
            if (recording.getState() == RecordingState.RUNNING
                    && !recording.getName().equals(RollingRecording.NAME)) {
                patience = PATIENCE_BESIDE_OTHERS_NANOS;
            }
        }
        long start = System.nanoTime();
        for (Object key : hooks.keySet()) {
            Thread hook = (Thread) key;
            while (hook != Thread.currentThread() && hook.getState() != Thread.State.TERMINATED) {
                if (System.nanoTime() - start > patience) {
                    return false;
                }
                LockSupport.parkNanos(1_000_000);
            }
        }
        return true;
    }

    /** The JDK runs a signal's shutdown in a thread that is named after the signal. */
    private static Optional<String> signal() {
        for (Thread thread : AgentThread.allThreads()) {
            String name = thread.getName();
            if (name.startsWith("SIG") && name.endsWith(" handler")) {
                return Optional.of(name.substring(0, name.indexOf(' ')));
            }
        }
        return Optional.empty();
    }
}
