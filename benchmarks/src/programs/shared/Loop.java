import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Times an operation. It prints the mean over the whole time, so that periodic costs are in it. */
final class Loop {
    private static final long WARM_UP_NANOS = 3_000_000_000L;
    private static final long MEASURED_NANOS = 3_000_000_000L;

    interface Operation {
        void run() throws Exception;
    }

    private Loop() {}

    static void measure(Operation operation) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        repeat(operation, WARM_UP_NANOS);
        long bytes = threads.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        double count = repeat(operation, MEASURED_NANOS);
        long nanos = System.nanoTime() - start;
        bytes = threads.getCurrentThreadAllocatedBytes() - bytes;
        System.out.println("result " + nanos / count + " " + bytes / count);
    }

    private static long repeat(Operation operation, long nanos) throws Exception {
        long count = 0;
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
            count += batch(operation);
        }
        return count;
    }

    private static int batch(Operation operation) throws Exception {
        int count = 200;
        for (int i = 0; i < count; i++) {
            operation.run();
        }
        return count;
    }
}
