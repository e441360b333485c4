import java.util.Arrays;
import java.util.zip.Inflater;

/** Does nothing wrong, for long enough that the collector runs many times. */
public class Healthy {
    private static volatile byte[] garbage;

    public static void main(String[] args) throws InterruptedException {
        // The rule on errors runs only if there is one, and otherwise that would be left to chance.
        try {
            throw new LinkageError("an optional library is absent");
        } catch (LinkageError expected) {
            garbage = null;
        }
        for (int round = 0; round < 400; round++) {
            for (int i = 0; i < 2000; i++) {
                garbage = new byte[1000];
            }
            for (int i = 0; i < 200; i++) {
                new Inflater().end();
            }
            // Some rules run only with enough samples of Java code.
            for (long start = System.nanoTime(); System.nanoTime() - start < 5_000_000; ) {
                Arrays.fill(garbage, (byte) round);
                garbage[0] = (byte) Arrays.hashCode(garbage);
            }
            Thread.sleep(5);
        }
    }
}
