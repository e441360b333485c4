/**
 * Allocates at a slow, even pace. In a burst, one of JFR's samples can stand for most of the bytes, and which line it
 * falls on is chance.
 */
public class Churn {
    private static volatile Object garbage;

    public static void main(String[] args) throws InterruptedException {
        for (int step = 0; step < 200; step++) {
            for (int i = 0; i < 1000; i++) {
                garbage = new long[128]; // most
            }
            garbage = new byte[1024];
            Thread.sleep(10);
        }
    }
}
