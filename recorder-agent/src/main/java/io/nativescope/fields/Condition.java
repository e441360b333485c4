package io.nativescope.fields;

import io.nativescope.isolation.JdkInternals;
import io.nativescope.probe.Scope;

/** A probe's {@code if=}. The path is null for a statement that has none. */
public record Condition(FieldPath path, boolean isNegated) {
    /** With {@code lenient}, a missing field meets no condition. */
    public static Condition of(Scope scope, JdkInternals internals, boolean lenient) {
        return new Condition(FieldPath.of(scope.condition(), internals, lenient), scope.isNegated());
    }

    public boolean isMetBy(Object handle) {
        if (path == null) {
            return true;
        }
        Object value = FieldPath.read(path, handle);
        return value != null && (value instanceof Boolean flag && !flag) == isNegated;
    }
}
