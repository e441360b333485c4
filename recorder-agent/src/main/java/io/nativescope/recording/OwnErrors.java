package io.nativescope.recording;

import io.nativescope.bridge.Hooks;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.AgentThread;
import io.nativescope.probe.Operand;
import io.nativescope.weave.Advice;
import io.nativescope.weave.EntryHook;

/**
 * Keeps the agent's errors out of {@code jdk.JavaErrorThrow}, where Mission Control would hold them against the application. The
 * JDK makes and catches some as it links a lambda. JFR leaves out an {@code OutOfMemoryError}, so these are passed off as one.
 */
final class OwnErrors extends EntryHook {
    /** From this release on, JFR is given the error's class. */
    private static final boolean BY_CLASS = Runtime.version().feature() >= 22;

    private final Object leftOut = BY_CLASS ? OutOfMemoryError.class : new OutOfMemoryError();

    OwnErrors(AgentErrors errors) {
        super(
                BY_CLASS ? "jdk.internal.event.ThrowableTracer" : "jdk.jfr.internal.instrument.ThrowableTracer",
                "traceError",
                new Operand.Argument(0),
                errors);
    }

    @Override
    protected Advice advice(Operand hook, Operand error) {
        return Advice.of(Advice.Moment.ENTRY, Hooks.class, "replace", hook, error, Operand.NOTHING, Operand.NOTHING);
    }

    /** The agent's periodic events are written on JFR's threads. */
    @Override
    public Object replace(Object error, Object unused, Object alsoUnused) {
        Thread thread = Thread.currentThread();
        boolean isLinking = LinkageError.class.isAssignableFrom(BY_CLASS ? (Class<?>) error : error.getClass());
        return isLinking && (thread instanceof AgentThread || thread.getName().startsWith("JFR ")) ? leftOut : error;
    }
}
