package io.nativescope.junit;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Sums up what an object holds, so that it shows when the object is handed a handle. The nearest contents come first. */
final class Contents {
    private static final int MOST_OBJECTS = 500;
    private static final List<String> FRAMEWORKS = List.of("org.junit.", "org.mockito.");

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            try {
                for (Class<?> each = type; each != null && isWorthOpening(each); each = each.getSuperclass()) {
                    for (Field field : each.getDeclaredFields()) {
                        if (!Modifier.isStatic(field.getModifiers())
                                && (mayHoldAHandle(field) || field.getType() == boolean.class)
                                && field.trySetAccessible()) {
                            fields.add(field);
                        }
                    }
                }
            } catch (LinkageError fieldOfAMissingType) {
                // The object is known by its identity alone.
            }
            return fields;
        }
    };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Queue<Object> waiting = new ArrayDeque<>();
    private long sum;

    private Contents() {}

    static long of(Object value) {
        Contents contents = new Contents();
        contents.meet(value);
        while (!contents.waiting.isEmpty()) {
            try {
                contents.open(contents.waiting.remove());
            } catch (IllegalAccessException | RuntimeException changedMeanwhile) {
                contents.add(1);
            }
        }
        return contents.sum;
    }

    static boolean mayHoldAHandle(Field field) {
        return field.getType() == long.class || !field.getType().isPrimitive() && field.getType() != String.class;
    }

    /** The JDK's classes are closed. A test framework's change with every test, and close nothing. */
    private static boolean isWorthOpening(Class<?> type) {
        return !isJdks(type) && FRAMEWORKS.stream().noneMatch(type.getName()::startsWith);
    }

    private static boolean isJdks(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    private void add(long number) {
        sum = 31 * sum + number;
    }

    private void meet(Object value) {
        if (value instanceof Long || value instanceof Boolean) {
            add(value.hashCode());
        } else {
            add(System.identityHashCode(value));
            if (value != null && seen.size() < MOST_OBJECTS && seen.add(value)) {
                waiting.add(value);
            }
        }
    }

    /** A collection that the application has written is read through its fields, since its methods may do work. */
    private void open(Object value) throws IllegalAccessException {
        for (Field field : FIELDS.get(value.getClass())) {
            meet(field.get(value));
        }
        if (value instanceof Object[] array) {
            meetAll(Arrays.asList(array));
        } else if (value instanceof long[] numbers) {
            add(Arrays.hashCode(numbers));
        } else if (value instanceof AtomicReference<?> one) {
            meet(one.get());
        } else if (value instanceof AtomicLong number) {
            add(number.get());
        } else if (value instanceof Collection<?> many && extendsAJdkContainer(value)) {
            meetAll(many);
        } else if (value instanceof Map<?, ?> map && extendsAJdkContainer(value)) {
            meetAll(map.values());
        }
    }

    private static boolean extendsAJdkContainer(Object value) {
        Class<?> type = value.getClass();
        while (!isJdks(type)) {
            type = type.getSuperclass();
        }
        return type != Object.class && !Modifier.isAbstract(type.getModifiers());
    }

    private void meetAll(Collection<?> many) {
        add(many.size());
        many.stream().limit(MOST_OBJECTS).forEach(this::meet);
    }
}
