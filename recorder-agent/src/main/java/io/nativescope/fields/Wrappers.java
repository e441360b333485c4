package io.nativescope.fields;

import io.nativescope.isolation.Classes;
import io.nativescope.isolation.JdkInternals;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A probe's {@code through=}: the fields in which one object wraps others. */
public final class Wrappers extends ClassValue<Field[]> {
    private final List<String> names;
    private final JdkInternals internals;

    public Wrappers(List<String> names, JdkInternals internals) {
        this.names = names;
        this.internals = internals;
        Classes.initialise(IdentityHashMap.class);
    }

    /** Returns an object and all that it wraps, at any depth, each once. A field may hold an array of them. */
    public List<Object> unwrap(Object outermost) {
        List<Object> found = new ArrayList<>();
        Map<Object, Object> seen = new IdentityHashMap<>();
        add(outermost, found, seen);
        for (int next = 0; next < found.size(); next++) {
            for (Field field : get(found.get(next).getClass())) {
                Object inner = read(field, found.get(next));
                for (Object each : inner instanceof Object[] array ? array : new Object[] {inner}) {
                    add(each, found, seen);
                }
            }
        }
        return found;
    }

    private static void add(Object object, List<Object> found, Map<Object, Object> seen) {
        if (object != null && seen.put(object, object) == null) {
            found.add(object);
        }
    }

    /** Reads one of the fields that {@link #get} has returned. */
    public static Object read(Field field, Object wrapper) {
        try {
            return field.get(wrapper);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    protected Field[] computeValue(Class<?> type) {
        return JdkInternals.privileged(() -> find(type));
    }

    /** The JDK's classes wrap no library's handle. */
    private Field[] find(Class<?> start) {
        List<Field> found = new ArrayList<>();
        try {
            for (Class<?> type = start; type != null && type.getClassLoader() != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (names.contains(field.getName())
                            && !field.getType().isPrimitive()
                            && !Modifier.isStatic(field.getModifiers())) {
                        found.add(internals.open(field));
                    }
                }
            }
        } catch (LinkageError fieldsTypeIsMissing) {
            // Any of the application's objects may come here, and it runs well without that type.
        }
        return found.toArray(new Field[0]);
    }
}
