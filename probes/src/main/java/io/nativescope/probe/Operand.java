package io.nativescope.probe;

/** A value that woven code passes to the bridge. */
public sealed interface Operand {
    /** Null, or 0. */
    Operand NOTHING = new Constant(null);

    Operand THIS = new This();
    Operand RESULT = new Result();

    /** A string or an integer. */
    record Constant(Object value) implements Operand {}

    record This() implements Operand {}

    record Result() implements Operand {}

    /** An argument as it was passed, counted from 0. */
    record Argument(int index) implements Operand {}

    /** An argument of the call that the woven method is about to make. {@link #RECEIVER} is the object that it calls. */
    record OfCall(int index) implements Operand {
        public static final OfCall RECEIVER = new OfCall(-1);
    }
}
