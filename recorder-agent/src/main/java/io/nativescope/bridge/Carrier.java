package io.nativescope.bridge;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import java.lang.invoke.MethodHandle;

/**
 * Keeps a virtual thread on its carrier while it runs the agent's code. From JDK 24 it could otherwise leave in the middle
 * of a hook, holding a monitor or next in line for one. Threads that cannot leave, such as those that native code has
 * called, would then fill every carrier while they wait for it.
 */
public final class Carrier {
    /** After this many calls the JDK makes a class for a method handle, which must not happen in a hook. */
    private static final int WARM_UP = 200;

    private static MethodHandle foundPin;
    private static MethodHandle foundUnpin;

    /** Constants, so that the compiler turns each call into a few instructions, or none. */
    private static final class Calls {
        static final MethodHandle PIN = foundPin;
        static final MethodHandle UNPIN = foundUnpin;
    }

    private Carrier() {}

    /** Call it before any hook runs. */
    public static void prepare(JdkInternals internals) {
        if (Runtime.version().feature() >= 24 && internals.has(Internal.PIN) && internals.has(Internal.UNPIN)) {
            foundUnpin = internals.handle(Internal.UNPIN);
            foundPin = internals.handle(Internal.PIN);
        }
        for (int i = 0; i < WARM_UP; i++) {
            pin();
            unpin();
        }
    }

    static void pin() {
        if (Calls.PIN != null) {
            call(Calls.PIN);
        }
    }

    static void unpin() {
        if (Calls.PIN != null) {
            call(Calls.UNPIN);
        }
    }

    private static void call(MethodHandle method) {
        try {
            method.invokeExact();
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
