import java.util.Map;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;

/** A suite in which no test asks for the check. */
public class Unasked {
    static class Cases {
        @Test
        void leaks() {
            new Deflater().reset();
        }
    }

    public static void main(String[] args) {
        Launch.run(Map.of(), "Unasked$Cases");
        System.out.println("agent "
                + Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> thread.getName().startsWith("nativescope")));
    }
}
