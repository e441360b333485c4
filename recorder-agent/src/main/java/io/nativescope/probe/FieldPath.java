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
        return steps.isEmpty() ? start : read(holder(start), steps.get(steps.size() - 1));
    }

    /** Returns the object that has the last field, or null. */
    Object holder(Object start) {
        Object value = start;
        for (int i = 0; i < steps.size() - 1; i++) {
            value = read(value, steps.get(i));
        }
        return value;
    }

    /** Returns the last field, or null. With it, a number can be read without boxing. */
    Field last(Object holder) {
        return field(holder, steps.get(steps.size() - 1));
    }

    private Object read(Object holder, Step step) {
        Field field = field(holder, step);
        try {
            return field == null ? null : field.get(holder);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private Field field(Object holder, Step step) {
        Field field = holder == null ? null : step.get(holder.getClass()).orElse(null);
        if (field == null && holder != null && !lenient) {
            throw new Missing(holder.getClass().getName() + " has no field " + step.name);
        }
        return field;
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
