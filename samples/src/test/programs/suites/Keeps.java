import io.nativescope.junit.NoNativeLeaks;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** A test whose code under test keeps what it opens. It prints the failure. */
public class Keeps {
    static class Cache {
        static final List<Deflater> CODECS = new ArrayList<>();
    }

    @NoNativeLeaks
    static class Cases {
        @Test
        void leaks() {
            Cache.CODECS.add(new Deflater());
        }
    }

    public static void main(String[] args) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(Cases.class))
                                .build(),
                        listener);
        listener.getSummary().printFailuresTo(new PrintWriter(System.out));
    }
}
