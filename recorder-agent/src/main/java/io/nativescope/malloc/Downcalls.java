package io.nativescope.malloc;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.weave.EntryHook;
import java.util.function.BooleanSupplier;

/** Binds each downcall's handle to a thunk, as the C library does with native methods. A handle does not show its address. */
final class Downcalls extends EntryHook {
    private final JdkInternals internals;
    private final BooleanSupplier hasFences;

    Downcalls(JdkInternals internals, BooleanSupplier hasFences) {
        super(Internal.DOWNCALL, 0);
        this.internals = internals;
        this.hasFences = hasFences;
    }

    /** The slice keeps the symbol's scope, so a call after its library has been closed still throws. */
    @Override
    public Object replace(Object symbol, Object unused, Object alsoUnused) {
        if (!hasFences.getAsBoolean()
                || !internals.has(Internal.SEGMENT_ADDRESS)
                || !internals.has(Internal.ANY_SLICE)
                || !internals
                        .field(Internal.SEGMENT_ADDRESS)
                        .getDeclaringClass()
                        .isInstance(symbol)) {
            return symbol;
        }
        long function = (long) internals.get(Internal.SEGMENT_ADDRESS, symbol);
        return function == 0
                ? symbol
                : internals.call(Internal.ANY_SLICE, symbol, MallocHooks.thunk(function) - function, 0L);
    }
}
