package example;

import io.nativescope.junit.NoNativeLeaks;
import java.util.zip.Deflater;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Its package is open to JUnit, and not to the extension. */
@NoNativeLeaks
public class ModularTest {
    @AutoClose("end")
    private static Deflater onDemand;

    @Test
    void makesAFixture() {
        onDemand = new Deflater();
    }

    @Test
    void leaks() {
        new Deflater().reset();
    }

    public static void main(String[] args) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        try (LauncherSession session = LauncherFactory.openSession()) {
            System.out.println("agent "
                    + Thread.getAllStackTraces().keySet().stream()
                            .anyMatch(thread -> thread.getName().startsWith("nativescope")));
            session.getLauncher()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(ModularTest.class))
                                    .build(),
                            listener);
        }
        TestExecutionSummary summary = listener.getSummary();
        summary.getFailures()
                .forEach(failure -> System.out.println(failure.getException().getMessage()));
        System.out.println("passed " + summary.getTestsSucceededCount() + ", failed " + summary.getTotalFailureCount());
    }
}
