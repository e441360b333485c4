import io.netty.util.HashedWheelTimer;

/** Has a library start a thread, again and again. */
public class Timers {
    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 2000; i++, Thread.sleep(60)) {
            new HashedWheelTimer(1, java.util.concurrent.TimeUnit.HOURS).start();
        }
    }
}
