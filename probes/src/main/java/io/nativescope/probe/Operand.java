package io.nativescope.weave;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;

/** A value that woven code passes to the bridge. */
public sealed interface Operand {
    /** Null, or 0. */
    Operand NOTHING = new Constant(null);

    Operand THIS = new This();
    Operand RESULT = new Result();

    /** Registers a hook, and returns the number by which woven code calls it. */
    static Operand of(Hook hook) {
        return new Constant(Hooks.register(hook));
    }

    /** A string or an integer. */
    record Constant(Object value) implements Operand {}

    record This() implements Operand {}

    record Result() implements Operand {}

    /** An argument as it was passed, counted from 0. */
    record Argument(int index) implements Operand {}
}
