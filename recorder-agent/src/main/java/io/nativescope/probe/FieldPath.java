package io.nativescope.probe;

import io.nativescope.agent.JdkInternals;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Follows a {@link Value}'s fields in a running program. What it looks up is kept in the classes, and dies with them. */
final class FieldPath {
    /** A class lacks a field that a probe names. */
    static final class Missing extends RuntimeException {
        private static final long serialVersionUID = 1;

        Missing(String message) {
            super(message, null, false, false);
        }
    }

    private final List<Step> steps = new ArrayList<>();
    private final boolean lenient;

    /** With {@code lenient}, a missing field reads as null. */
    FieldPath(Value value, JdkInternals internals, boolean lenient) {
        this.lenient = lenient;
        for (String name : value.fields()) {
            steps.add(new Step(name, internals));
        }
    }

    boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Returns the value at the path's end, boxed if it is a number, or null if a field on the way is null. */
    Object read(Object start) {
        Object value = start;
        for (int i = 0; i < steps.size() && value != null; i++) {
            Step step = steps.get(i);
            Optional<Field> field = step.get(value.getClass());
            if (field.isEmpty() && !lenient) {
                throw new Missing(value.getClass().getName() + " has no field " + step.name);
            }
            try {
                value = field.isEmpty() ? null : field.get().get(value);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
        return value;
    }

    private static final class Step extends ClassValue<Optional<Field>> {
        private final String name;
        private final JdkInternals internals;

        Step(String name, JdkInternals internals) {
            this.name = name;
            this.internals = internals;
        }

        @Override
        protected Optional<Field> computeValue(Class<?> start) {
            for (Class<?> type = start; type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (field.getName().equals(name)) {
                        return Optional.of(internals.open(field));
                    }
                }
            }
            return Optional.empty();
        }
    }
}
