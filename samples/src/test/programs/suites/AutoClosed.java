import io.nativescope.junit.NoNativeLeaks;
import java.util.Map;
import java.util.zip.Deflater;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What JUnit has had only since 5.11 and 5.13. Only the tests named for a leak have one. */
public class AutoClosed {
    @NoNativeLeaks
    static class Fields {
        @AutoClose("end")
        static Deflater forAll = new Deflater();

        @AutoClose("end")
        static Deflater onDemand;

        @AutoClose("end")
        Deflater forEach = new Deflater();

        @Test
        void makesAStaticOne() {
            onDemand = new Deflater();
        }

        @Test
        void replacesItsOwn() {
            forEach.end();
            forEach = new Deflater();
        }

        @Test
        void leaksBesideItsOwn() {
            replacesItsOwn();
            new Deflater().reset();
        }
    }

    @NoNativeLeaks
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    static class OneInstance {
        @AutoClose("end")
        Deflater early = new Deflater();

        @AutoClose("end")
        Deflater late;

        @Test
        void makesOne() {
            late = new Deflater();
        }
    }

    @NoNativeLeaks
    @ParameterizedClass
    @ValueSource(ints = {1, 2, 3})
    static class Template {
        @Parameter
        int round;

        @AutoClose("end")
        Deflater own = new Deflater();

        @Test
        void leaksInOneRound() {
            Deflater deflater = new Deflater();
            if (round != 2) {
                deflater.end();
            }
        }
    }

    public static void main(String[] args) {
        Launch.run(
                Map.of("junit.jupiter.extensions.testinstantiation.extensioncontextscope.default", args[0]),
                "AutoClosed$Fields",
                "AutoClosed$OneInstance",
                "AutoClosed$Template");
    }
}
