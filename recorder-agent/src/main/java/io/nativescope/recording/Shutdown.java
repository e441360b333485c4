package io.nativescope.recording;

import io.nativescope.agent.Housekeeper;
import io.nativescope.agent.JdkInternals;
import io.nativescope.agent.Messages;
import io.nativescope.ledger.PeriodicEvents;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Knows how the JVM is ending. JFR's shutdown hook runs beside the application's, so the last snapshot must wait for
 * those, or it would count as leaked what they are about to close.
 */
public final class Shutdown {

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);

    /** The JDK drops its own reference to this map when shutdown begins, and then no longer changes it. */
    private final Map<?, ?> hooks;

    private volatile String ending;
    private volatile boolean halted;

    public Shutdown(JdkInternals internals) {
        hooks = hooks(internals);
    }

    /** Returns how the JVM is ending, or at once an empty string if the caller is not JFR shutting down. */
    public String awaitApplication() {
        if (!PeriodicEvents.isShutdown()) {
            return halted ? "halt" : "";
        }
        if (ending == null) {
            boolean finished = awaitHooks();
            ending = halted ? "halt" : signal().orElse(finished ? "exit" : "exit-with-hooks-running");
        }
        return ending;
    }

    /** Notes a call of {@code Runtime.halt}. Returns false if JFR has had its last word already. */
    boolean halting() {
        halted = true;
        return ending == null;
    }

    private boolean awaitHooks() {
        if (hooks == null) {
            return false;
        }
        long start = System.nanoTime();
        boolean finished = true;
        for (Object key : hooks.keySet()) {
            Thread hook = (Thread) key;
            while (hook != Thread.currentThread() && hook.getState() != Thread.State.TERMINATED) {
                if (System.nanoTime() - start > PATIENCE_NANOS || halted || isWaitingForJfr(hook)) {
                    finished = false;
                    break;
                }
                LockSupport.parkNanos(1_000_000);
            }
        }
        return finished;
    }

    /** This thread holds the recorder's lock, so a hook that uses JFR cannot finish first. */
    private static boolean isWaitingForJfr(Thread hook) {
        if (hook.getState() != Thread.State.BLOCKED) {
            return false;
        }
        StackTraceElement[] stack = hook.getStackTrace();
        return stack.length > 0 && stack[0].getClassName().startsWith("jdk.jfr.");
    }

    /** The JDK runs a signal's shutdown in a thread that is named after the signal. */
    private static Optional<String> signal() {
        for (Thread thread : Housekeeper.allThreads()) {
            String name = thread.getName();
            if (name.startsWith("SIG") && name.endsWith(" handler")) {
                return Optional.of(name.substring(0, name.indexOf(' ')));
            }
        }
        return Optional.empty();
    }

    private static Map<?, ?> hooks(JdkInternals internals) {
        try {
            return (Map<?, ?>) internals
                    .field("java.lang.ApplicationShutdownHooks", "hooks")
                    .get(null);
        } catch (ReflectiveOperationException e) {
            Messages.say("cannot see this JDK's shutdown hooks, so handles open at exit are only info: " + e);
            return null;
        }
    }
}
