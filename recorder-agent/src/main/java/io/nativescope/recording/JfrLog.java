package io.nativescope.recording;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Messages;
import io.nativescope.weave.EntryHook;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Moves JFR's warnings and errors from standard output, which is the application's, to standard error. JFR logs them at
 * the level info instead, so {@code -Xlog:jfr} still shows them all.
 */
final class JfrLog extends EntryHook {
    private static final int MAX_MESSAGES = 3;

    private final AtomicInteger said = new AtomicInteger();
    private final Object info;

    JfrLog(JdkInternals internals) {
        super(Internal.JFR_LOG, 1, 0, 2);
        info = internals.get(Internal.JFR_LOG_LEVEL, null);
    }

    @Override
    public Object replace(Object level, Object tag, Object message) {
        // These two tags answer the user's own commands and flags.
        if (((Enum<?>) level).ordinal() <= ((Enum<?>) info).ordinal()
                || tag.toString().equals("JFR_DCMD")
                || tag.toString().equals("JFR_START")) {
            return level;
        }
        try {
            if (said.get() < MAX_MESSAGES && said.incrementAndGet() <= MAX_MESSAGES) {
                Messages.say("JFR says: " + message);
            }
        } catch (VirtualMachineError heapIsFull) {
            // That is often what JFR is complaining of.
        }
        return info;
    }
}
