import io.nativescope.api.HandleKind;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;

/** Opens and closes handles in the ledger alone. Prints the nanoseconds for a pair, and the waits for a million. */
public class TwoThreads {
    private static final HandleKind ONE = HandleKind.of(TwoThreads.class, "threads.one", "handle");
    private static final HandleKind OTHER = HandleKind.of(TwoThreads.class, "threads.other", "handle");
    private static final long PAIRS = 30_000_000;
    private static final AtomicLong WAITS = new AtomicLong();

    public static void main(String[] args) throws InterruptedException {
        double nanos = 0;
        // The first rounds are the warm-up.
        for (int round = 0; round < 3; round++) {
            WAITS.set(0);
            long start = System.nanoTime();
            Thread second = new Thread(() -> work(args[0].equals("kinds") ? OTHER : ONE, 1L << 40));
            if (!args[0].equals("alone")) {
                second.start();
            }
            work(ONE, 1);
            second.join();
            nanos = (double) (System.nanoTime() - start) / PAIRS;
        }
        System.out.println("result " + nanos + ' ' + WAITS.get() * 1e6 / PAIRS);
    }

    private static void work(HandleKind kind, long first) {
        long before = waits();
        for (long id = first; id < first + PAIRS; id++) {
            kind.opened(id);
            kind.closed(id);
        }
        WAITS.addAndGet(waits() - before);
    }

    private static long waits() {
        return ManagementFactory.getThreadMXBean()
                .getThreadInfo(Thread.currentThread().getId())
                .getBlockedCount();
    }
}
