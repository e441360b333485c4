import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Inflater;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** Halts while another thread is busy, and has a shutdown hook that must never run. */
public class Halting {
    @Name("Tick")
    @StackTrace(false)
    static final class Tick extends Event {}

    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
        CountDownLatch ticking = new CountDownLatch(1);
        new Thread(() -> {
                    while (true) {
                        new Tick().commit();
                        ticking.countDown();
                        LockSupport.parkNanos(50_000);
                    }
                })
                .start();
        ticking.await();
        new Inflater(); // open
        Runtime.getRuntime().halt(3);
    }
}
