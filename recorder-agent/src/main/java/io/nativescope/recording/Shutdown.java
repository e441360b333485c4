package io.nativescope.recording;

import io.nativescope.bridge.Refusal;
import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.weave.EntryHook;
import java.security.PrivilegedAction;
import java.util.Arrays;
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
 *
 * <p>Its work then runs on another thread, which the JVM does not wait for. A daemon thread's critical section may keep the collector
 * from ever making room for the last snapshot, and that must not keep the program from ending.
 */
public final class Shutdown extends EntryHook {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);

    /** A hook may be waiting for another recording's file, which JFR's hook writes. */
    private static final long PATIENCE_BESIDE_OTHERS_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int LOOK_MILLIS = 100;
    /** Ten seconds, which is longer than a last snapshot sleeps of its own accord. */
    private static final int LOOKS_UNTIL_GIVING_UP = 100;

    /** Ends JFR's thread without its work. */
    private final Refusal done = new Refusal(new IllegalStateException());

    /** The JDK drops its own reference to this map when shutdown begins, and then no longer changes it. */
    private final Map<?, ?> hooks;
    /** The last of these deletes files, for which it must wait for the collector too. */
    private final Object[] jdksHooks;

    private final List<Runnable> lastTasks = new CopyOnWriteArrayList<>();
    private final AtomicReference<String> ending = new AtomicReference<>();

    /** It waits from the start, since starting a thread allocates. */
    private final Thread writer;

    private final PrivilegedAction<Void> handOver;
    private volatile Thread jfrsHook;
    /** Whether the JVM is ending without the last snapshot. */
    volatile boolean hasGivenUp;

    public Shutdown(JdkInternals internals) {
        super(Internal.SHUTDOWN_HOOK);
        hooks = (Map<?, ?>) internals.staticValue(Internal.APPLICATION_HOOKS);
        jdksHooks = internals.staticValue(Internal.JDKS_HOOKS) instanceof Object[] known ? known : new Object[0];
        Thread.UncaughtExceptionHandler silence = (thread, expected) -> {};
        Thread waiting = AgentThread.start("nativescope-exit", this::write);
        // With a full Metaspace JFR's hook fails, which the program must not print.
        waiting.setUncaughtExceptionHandler(silence);
        handOver = () -> {
            jfrsHook.setUncaughtExceptionHandler(silence);
            LockSupport.unpark(waiting);
            return null;
        };
        writer = waiting;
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

    /** Call it once the C library has been loaded, if it can be. Linking a native method may allocate. */
    public void prepare() {
        isHeldUp();
    }

    /** On JFR's thread it allocates nothing, since the collector may be held up already. */
    @Override
    public void called(long number, Object object, Object name) {
        if (Thread.currentThread() == writer) {
            return;
        }
        jfrsHook = Thread.currentThread();
        JdkInternals.privileged(handOver);
        for (int looks = 0; writer.isAlive() && looks < LOOKS_UNTIL_GIVING_UP; looks = isHeldUp() ? looks + 1 : 0) {
            try {
                writer.join(LOOK_MILLIS);
            } catch (InterruptedException byAHookThatStopsAllThreads) {
                // The recording is still to be written.
            }
        }
        if (writer.isAlive()) {
            hasGivenUp = true;
            Arrays.fill(jdksHooks, null);
        }
        throw done;
    }

    private void write() {
        while (jfrsHook == null) {
            LockSupport.park();
            Thread.interrupted();
        }
        if (NativeLibrary.isLoaded()) {
            noteWriter();
        }
        boolean finished = awaitHooks();
        lastTasks.forEach(Runnable::run);
        ending.compareAndSet(null, signal().orElse(finished ? "exit" : "exit-with-hooks-running"));
        jfrsHook.run();
    }

    private static boolean isHeldUp() {
        return NativeLibrary.isLoaded() && writerWaitsDuringASection();
    }

    /** The current thread is the one that writes the last snapshot. */
    private static native void noteWriter();

    /** Whether that thread is blocked, or has not even come that far, while another is in a critical section. */
    private static native boolean writerWaitsDuringASection();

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
            while (hook != jfrsHook && hook.getState() != Thread.State.TERMINATED) {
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
