package io.nativescope.fields;

import io.nativescope.isolation.JdkInternals;
import io.nativescope.jit.DontInline;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;

/** Follows a row of fields in a running program. What it looks up is kept in the classes, and dies with them. */
public final class FieldPath extends ClassValue<Optional<Field>> {
    /** A class lacks a field that a probe names. */
    public static final class Missing extends RuntimeException {
        private static final long serialVersionUID = 1;

        Missing(String message) {
            super(message, null, false, false);
        }
    }

    /** The path to the object that has the last field, or null if that is the object at the start. */
    private final FieldPath before;

    private final String name;
    private final JdkInternals internals;
    private final boolean lenient;

    private FieldPath(FieldPath before, String name, JdkInternals internals, boolean lenient) {
        this.before = before;
        this.name = name;
        this.internals = internals;
        this.lenient = lenient;
    }

    /** Null if there are no fields. With {@code lenient}, a missing field reads as null. */
    public static FieldPath of(List<String> fields, JdkInternals internals, boolean lenient) {
        FieldPath path = null;
        for (String name : fields) {
            path = new FieldPath(path, name, internals, lenient);
        }
        return path;
    }

    /** Returns the value at the path's end, boxed if it is a number, or null if a field on the way is null. */
    public static Object read(FieldPath path, Object start) {
        return path == null ? start : path.follow(start);
    }

    @DontInline
    private Object follow(Object start) {
        Object holder = read(before, start);
        Field field = holder == null ? null : get(holder.getClass()).orElse(null);
        if (field == null && holder != null && !lenient) {
            throw new Missing(holder.getClass().getName() + " has no field " + name);
        }
        try {
            return field == null ? null : field.get(holder);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    protected Optional<Field> computeValue(Class<?> start) {
        return JdkInternals.privileged(() -> find(start));
    }

    private Optional<Field> find(Class<?> start) {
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
