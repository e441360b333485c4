import java.util.zip.Deflater;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Prints the microseconds for each of a fresh JVM's tests that close what they open, or with "start" the milliseconds before them. */
public class CleanTests {
    private static final int TESTS = 500;

    static class Cases {
        @RepeatedTest(TESTS)
        void closesWhatItOpens() {
            new Deflater().end();
        }
    }

    public static void main(String[] args) {
        // The extension then attaches as the session opens, as it does for annotated tests.
        System.setProperty("nativescope.options", "");
        long launched = System.nanoTime();
        try (LauncherSession session = LauncherFactory.openSession()) {
            long ready = System.nanoTime();
            SummaryGeneratingListener results = new SummaryGeneratingListener();
            session.getLauncher()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(Cases.class))
                                    .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true")
                                    .build(),
                            results);
            if (results.getSummary().getTestsSucceededCount() != TESTS) {
                throw new IllegalStateException("not every test passed");
            }
            System.out.println("result "
                    + (args[0].equals("start") ? (ready - launched) / 1e6 : (System.nanoTime() - ready) / 1e3 / TESTS));
        }
    }
}
