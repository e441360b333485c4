import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit tests, and prints each failure with its first line, and then how many tests passed. */
final class Launch implements TestExecutionListener {
    private final AtomicInteger passed = new AtomicInteger();

    private Launch() {}

    /** The classes go by name, as a build tool gives them. */
    static void run(Map<String, String> configuration, String... classes) {
        Launch results = new Launch();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(Stream.of(classes)
                                        .map(DiscoverySelectors::selectClass)
                                        .toList())
                                .configurationParameters(configuration)
                                .build(),
                        results);
        System.out.println("passed " + results.passed);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            Object source = test.getSource().orElse(null);
            String name = source instanceof MethodSource method
                    ? method.getMethodName()
                    : source instanceof ClassSource type ? type.getJavaClass().getSimpleName() : test.getDisplayName();
            Throwable failure = result.getThrowable().orElseThrow();
            Stream.concat(Stream.of(failure), Stream.of(failure.getSuppressed()))
                    .forEach(each -> System.out.println("failed " + name + ": " + firstLine(each)));
        } else if (test.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
            passed.incrementAndGet();
        }
    }

    private static String firstLine(Throwable failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceAll("^WARNING +| {2}.*", "");
    }
}
