package io.nativescope.binding;

import io.nativescope.fields.FieldPath;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.misuse.OwnerField;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;
import org.objectweb.asm.Type;

/**
 * Reads one of a statement's values in one woven method. It is a record, so that the compiler takes its fields for constants.
 *
 * @param isNumber whether the operand is the value, and a number
 * @param path null if the value has no fields
 * @param field leads from the value, if that is an object, to the handle that it owns
 */
record ValueReader(boolean isNumber, FieldPath path, OwnerField.Access field) {
    /** With {@code lenient}, a missing field reads as null. */
    static ValueReader of(Value value, Target method, JdkInternals internals, boolean lenient) {
        boolean isNumber = value.isNone() || value.type(method).getSort() < Type.ARRAY;
        return new ValueReader(
                isNumber, FieldPath.of(value.fields(), internals, lenient), OwnerField.in(value, method));
    }

    /** Returns what the operand leads to, boxed if that is a number. It is null if the operand is itself a number. */
    Object read(Object operand) {
        return isNumber ? null : FieldPath.read(path, operand);
    }

    /** A handle's id, from its operand as a number and what {@link #read} has found. */
    static long idOf(long number, Object found) {
        return found == null
                ? number
                : objectOf(found) == null ? ((Number) found).longValue() : System.identityHashCode(found);
    }

    /** Null for a handle that is a number. */
    static Object objectOf(Object found) {
        return found instanceof Long || found instanceof Integer ? null : found;
    }
}
