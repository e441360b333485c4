import java.util.zip.Inflater;

/** Does nothing wrong, for long enough that the collector runs many times. */
public class Healthy {
    private static volatile byte[] garbage;

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0; round < 400; round++) {
            for (int i = 0; i < 2000; i++) {
                garbage = new byte[1000];
            }
            for (int i = 0; i < 200; i++) {
                new Inflater().end();
            }
            Thread.sleep(10);
        }
    }
}
