import java.util.ArrayList;
import java.util.List;

/** Runs out of memory twice, and lives on. */
public class Caught {
    private static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws InterruptedException {
        try {
            KEPT.add(new long[1 << 28]); // absurd
        } catch (OutOfMemoryError e) {
            System.out.println("too large");
        }
        try {
            while (true) {
                KEPT.add(new byte[20_000]); // kept
                // JFR's sampler may miss a burst altogether.
                Thread.sleep(KEPT.size() % 4 == 0 ? 1 : 0);
            }
        } catch (OutOfMemoryError e) {
            KEPT.clear();
        }
    }
}
