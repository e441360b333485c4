import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.mockito.Mockito;

/** Runs tests that mock a final class, for which Mockito attaches its own agent. With the argument "first" it does so before JUnit starts. */
public class BesideMockito {
    static final class Clock {
        long now() {
            return 7;
        }
    }

    static class Cases {
        @Test
        void mocks() {
            System.out.println("mocked " + Mockito.mock(Clock.class).now());
        }

        @Test
        void leaks() {
            new Deflater().reset();
        }
    }

    public static void main(String[] args) {
        if (args[0].equals("first")) {
            Mockito.mock(Clock.class);
        }
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(Cases.class))
                                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true")
                                .build(),
                        listener);
        listener.getSummary()
                .getFailures()
                .forEach(failure -> System.out.println(
                        "failed " + failure.getTestIdentifier().getDisplayName() + ": "
                                + failure.getException().getMessage()));
    }
}
