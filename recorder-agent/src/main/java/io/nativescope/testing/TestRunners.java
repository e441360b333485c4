package io.nativescope.testing;

import io.nativescope.bridge.Hook;
import io.nativescope.ledger.sites.RunningTests;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Listens where each test framework tells its own listeners that a test begins or ends. */
public final class TestRunners extends Plan {
    private static final String PLATFORM = "org.junit.platform.launcher.core.ExecutionListenerAdapter";
    private static final String JUNIT_4 = "org.junit.runner.notification.RunNotifier";
    private static final List<String> TEST_NG = List.of(
            "org.testng.internal.invokers.TestInvoker",
            "org.testng.internal.TestInvoker",
            "org.testng.internal.Invoker");

    private static final String TEST_NG_RESULT = "org.testng.ITestResult";
    private static final int TEST_NG_STARTED = 16;

    private final RunningTests tests;

    public TestRunners(RunningTests tests) {
        super(
                "test frameworks",
                Stream.concat(Stream.of(PLATFORM, JUNIT_4), TEST_NG.stream()).toList());
        this.tests = tests;
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        return switch (method.name()) {
            case "executionStarted", "fireTestStarted" -> List.of(advice(Advice.Moment.RETURN, method, true));
            case "executionFinished", "fireTestFinished" -> List.of(advice(Advice.Moment.ENTRY, method, false));
            case "runTestResultListener", "runTestListeners" ->
                method.descriptor().equals("(Lorg/testng/ITestResult;)V")
                        ? List.of(advice(Advice.Moment.ENTRY, method, false))
                        : List.of();
            default -> List.of();
        };
    }

    private Advice advice(Advice.Moment moment, Target method, boolean begins) {
        return Advice.called(
                moment, new Listener(tests, method.type(), begins), Operand.NOTHING, new Operand.Argument(0));
    }

    private record Listener(RunningTests tests, String framework, boolean begins) implements Hook {
        @Override
        public void called(long number, Object test, Object detail) {
            boolean isTestNg = TEST_NG.contains(framework);
            String name = isTestNg ? testNgName(test) : framework.equals(JUNIT_4) ? name(test) : platformName(test);
            if (name != null
                    && (isTestNg ? call(test, TEST_NG_RESULT, "getStatus").equals(TEST_NG_STARTED) : begins)) {
                tests.begin(new RunningTests.Test(name, ""));
            } else if (name != null) {
                tests.end(new RunningTests.Test(name, ""));
            }
        }
    }

    /** Null for a container. A dynamic test goes by its factory's method, and one with no method by its engine's name for it. */
    private static String platformName(Object descriptor) {
        String type = "org.junit.platform.engine.TestDescriptor";
        if (!(boolean) call(descriptor, type, "isTest")) {
            return null;
        }
        for (Object node = descriptor;
                node != null;
                node = ((Optional<?>) call(node, type, "getParent")).orElse(null)) {
            Object source = ((Optional<?>) call(node, type, "getSource")).orElse(null);
            String sort = source == null ? "" : source.getClass().getName();
            if (sort.endsWith(".MethodSource")) {
                return name(source);
            }
            if (sort.endsWith(".ClassSource")) {
                return call(source, sort, "getClassName") + "#" + call(descriptor, type, "getDisplayName");
            }
        }
        return "#" + call(descriptor, type, "getDisplayName");
    }

    /** JUnit 4 adds a parameterised test's index, in brackets. */
    private static String name(Object test) {
        String type = test.getClass().getName();
        String method = String.valueOf(call(test, type, "getMethodName"));
        return call(test, type, "getClassName") + "#"
                + (method.indexOf('[') > 0 ? method.substring(0, method.indexOf('[')) : method);
    }

    private static String testNgName(Object result) {
        return call(call(result, TEST_NG_RESULT, "getTestClass"), "org.testng.IClass", "getName") + "#"
                + call(call(result, TEST_NG_RESULT, "getMethod"), "org.testng.ITestNGMethod", "getMethodName");
    }

    /** Through a public type, since the object's own class may not be public. */
    private static Object call(Object object, String type, String method) {
        try {
            return Class.forName(type, false, object.getClass().getClassLoader())
                    .getMethod(method)
                    .invoke(object);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
