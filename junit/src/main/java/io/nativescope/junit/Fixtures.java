package io.nativescope.junit;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * The fields through which a test can hand a handle to something that closes it later. If a test changes one, what it leaves
 * open may be such a fixture, and cannot be judged until its class ends.
 */
final class Fixtures {
    private record Place(Field field, Object holder) {}

    private final List<Place> places = new ArrayList<>();
    private final List<Long> before;

    Fixtures(ExtensionContext test) {
        boolean isShared = test.getTestInstanceLifecycle().orElse(null) == TestInstance.Lifecycle.PER_CLASS;
        for (Object instance : test.getRequiredTestInstances().getAllInstances()) {
            boolean closesLater = !AnnotationSupport.findAnnotatedMethods(
                            instance.getClass(), AfterAll.class, HierarchyTraversalMode.TOP_DOWN)
                    .isEmpty();
            for (Field field : ReflectionSupport.findFields(
                    instance.getClass(), Fixtures::mayHoldAHandle, HierarchyTraversalMode.TOP_DOWN)) {
                boolean closesItself = Stream.of(field.getAnnotations())
                        .anyMatch(mark -> mark.annotationType().getSimpleName().equals("AutoClose"));
                if ((closesItself || closesLater && (isShared || Modifier.isStatic(field.getModifiers())))
                        && field.trySetAccessible()) {
                    places.add(new Place(field, instance));
                }
            }
        }
        before = state();
    }

    private static boolean mayHoldAHandle(Field field) {
        return !field.isSynthetic()
                && (field.getType() == long.class || !field.getType().isPrimitive() && field.getType() != String.class);
    }

    boolean haveChanged() {
        return !state().equals(before);
    }

    private List<Long> state() {
        return places.stream()
                .map(place -> ReflectionSupport.tryToReadFieldValue(place.field(), place.holder())
                        .toOptional()
                        .map(Fixtures::summary)
                        .orElse(0L))
                .toList();
    }

    private static long summary(Object value) {
        if (value instanceof Long number) {
            return number;
        }
        long inside = value instanceof Collection<?> many
                ? many.size()
                : value instanceof Map<?, ?> map
                        ? map.size()
                        : value instanceof AtomicReference<?> one
                                ? System.identityHashCode(one.get())
                                : value instanceof long[] numbers
                                        ? Arrays.hashCode(numbers)
                                        : value instanceof Object[] array
                                                ? Stream.of(array)
                                                        .filter(Objects::nonNull)
                                                        .count()
                                                : 0;
        return 31L * System.identityHashCode(value) + inside;
    }
}
