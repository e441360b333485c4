package io.nativescope.junit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** The extension behind {@link NoNativeLeaks}. JUnit's automatic detection of extensions switches it on for a whole suite. */
public final class NativeLeaksExtension
        implements ExecutionCondition,
                BeforeAllCallback,
                BeforeEachCallback,
                InvocationInterceptor,
                AfterEachCallback,
                AfterAllCallback,
                TestWatcher {
    /** JUnit makes it. */
    public NativeLeaksExtension() {}

    /** It disables nothing. Conditions come before the callbacks of every extension, the outer ones too. */
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        try {
            Check.of(context);
        } catch (IllegalStateException | ExtensionConfigurationException e) {
            // The callbacks throw it again, unless a later condition disables the test.
        }
        return ConditionEvaluationResult.enabled("nativescope disables no test");
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        Check.of(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        Check.of(context);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Check.around(context).findFirst().ifPresent(begun -> Agent.get().tellOfBlindSpots());
    }

    @Override
    public void afterAll(ExtensionContext context) {
        Check.around(context).findFirst().ifPresent(Check::endClass);
    }

    @Override
    public <T> T interceptTestClassConstructor(
            Invocation<T> code, ReflectiveInvocationContext<Constructor<T>> call, ExtensionContext context)
            throws Throwable {
        Optional<Check> ofClass = Check.around(context).filter(Check::isOfClass).findFirst();
        return ofClass.isPresent() ? ofClass.get().construct(code) : code.proceed();
    }

    @Override
    public void interceptBeforeAllMethod(
            Invocation<Void> code, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Check.of(context).run(code, call.getArguments());
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> code, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Check.of(context).run(code, call.getArguments());
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> code, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Check.of(context).run(code, call.getArguments());
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> code, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Check.of(context).run(code, call.getArguments());
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> code, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Check.of(context).run(code, call.getArguments());
    }

    @Override
    public void interceptAfterAllMethod(
            Invocation<Void> code, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Check.of(context).run(code, call.getArguments());
    }

    @Override
    public <T> T interceptTestFactoryMethod(
            Invocation<T> code, ReflectiveInvocationContext<Method> call, ExtensionContext context) throws Throwable {
        Check.of(context).runToTheEnd();
        return Check.of(context).run(code, call.getArguments());
    }

    /** One dynamic test may close what another opened, so their factory answers for them all. */
    @Override
    public void interceptDynamicTest(Invocation<Void> code, DynamicTestInvocationContext call, ExtensionContext context)
            throws Throwable {
        Check.around(context).findFirst().orElseThrow().run(code, List.of());
    }

    @Override
    public void testSuccessful(ExtensionContext context) {
        dropInstances(context, true);
    }

    @Override
    public void testDisabled(ExtensionContext context, Optional<String> reason) {
        dropInstances(context, false);
    }

    @Override
    public void testAborted(ExtensionContext context, Throwable cause) {
        dropInstances(context, false);
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        dropInstances(context, false);
    }

    private static void dropInstances(ExtensionContext test, boolean passed) {
        if (test.getTestInstanceLifecycle().orElse(null) != TestInstance.Lifecycle.PER_CLASS) {
            Check.around(test).filter(Check::isOfClass).forEach(check -> check.dropInstance(passed));
        }
    }
}
