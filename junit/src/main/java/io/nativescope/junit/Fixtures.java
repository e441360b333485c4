package io.nativescope.junit;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestInstances;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * The fields and arguments through which a test can hand a handle to something that closes it after the test. If a test changes
 * one, what it leaves open may be such a fixture, and cannot be judged until its class ends.
 */
final class Fixtures {
    private static final List<String> CLOSED_BY_JUNIT = List.of("AutoClose", "RegisterExtension");

    private static final class Fixture {
        final Supplier<Object> value;

        /** An extension has lent it to the test, and may keep it in a store that outlasts the class. */
        final boolean mayOutlastClass;

        long contents;
        boolean hasChanged;

        Fixture(Supplier<Object> value, boolean mayOutlastClass) {
            this.value = value;
            this.mayOutlastClass = mayOutlastClass;
            contents = Contents.of(value.get());
        }

        boolean changesNow() {
            long before = contents;
            contents = Contents.of(value.get());
            return contents != before;
        }
    }

    private final List<Fixture> all = new ArrayList<>();
    private boolean hasFields;

    /** The test's code is about to run with these arguments. */
    synchronized void watch(ExtensionContext context, List<Object> arguments) {
        arguments.forEach(this::watchLent);
        if (!hasFields && context.getTestMethod().isPresent()) {
            hasFields = true;
            List<Object> instances = instances(context).toList();
            List<Object> shared = Stream.iterate(
                            context, Objects::nonNull, each -> each.getParent().orElse(null))
                    .filter(each -> each.getTestMethod().isEmpty())
                    .flatMap(Fixtures::instances)
                    .toList();
            boolean closesLater = instances.stream()
                    .anyMatch(instance -> !AnnotationSupport.findAnnotatedMethods(
                                    instance.getClass(), AfterAll.class, HierarchyTraversalMode.TOP_DOWN)
                            .isEmpty());
            for (Object instance : instances) {
                watchFields(instance, shared.stream().anyMatch(each -> each == instance), closesLater);
            }
        }
    }

    private static Stream<Object> instances(ExtensionContext context) {
        return context.getTestInstances().map(TestInstances::getAllInstances).orElse(List.of()).stream();
    }

    private void watchFields(Object instance, boolean isShared, boolean closesLater) {
        for (Field field : ReflectionSupport.findFields(
                instance.getClass(), Contents::mayHoldAHandle, HierarchyTraversalMode.TOP_DOWN)) {
            Annotation[] marks = field.getAnnotations();
            boolean isClosedByJunit = Stream.of(marks)
                    .anyMatch(mark ->
                            CLOSED_BY_JUNIT.contains(mark.annotationType().getSimpleName()));
            Supplier<Object> value = () -> ReflectionSupport.tryToReadFieldValue(field, instance)
                    .toOptional()
                    .orElse(null);
            if ((isShared || Modifier.isStatic(field.getModifiers())) && (isClosedByJunit || closesLater)) {
                all.add(new Fixture(value, false));
            }
            // An extension fills the fields that have its annotation.
            if (marks.length > 0 && !isClosedByJunit) {
                watchLent(value.get());
            }
        }
    }

    @SuppressWarnings("deprecation") // Before JUnit 5.13 a store closes nothing else.
    private void watchLent(Object value) {
        if (value != null
                && all.stream().noneMatch(fixture -> fixture.mayOutlastClass && fixture.value.get() == value)) {
            all.add(new Fixture(
                    () -> value,
                    value instanceof AutoCloseable || value instanceof ExtensionContext.Store.CloseableResource));
        }
    }

    /** Some of the test's code has run, or of its class's. */
    synchronized void noteChanges() {
        all.forEach(fixture -> fixture.hasChanged |= fixture.changesNow());
    }

    /** A store has been closed. What an extension lent, and has changed since {@link #noteChanges}, was in it. */
    synchronized void dropClosed() {
        all.removeIf(fixture -> !fixture.hasChanged || fixture.mayOutlastClass && fixture.changesNow());
    }

    synchronized boolean haveChanged() {
        return all.stream().anyMatch(fixture -> fixture.hasChanged);
    }

    synchronized boolean mayOutlastClass() {
        return all.stream().anyMatch(fixture -> fixture.hasChanged && fixture.mayOutlastClass);
    }
}
