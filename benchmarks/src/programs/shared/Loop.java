import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Prints the whole process's CPU time for each operation, so that the work of background threads is in it. */
final class Loop {
    private static final long WARM_UP_NANOS = 5_000_000_000L;
    private static final long SETTLING_NANOS = 3_000_000_000L;
    private static final long MEASURED_NANOS = 6_000_000_000L;
    private static final long TAIL_NANOS = 20_000_000_000L;
    private static final long PIECE_NANOS = 10_000_000;

    interface Operation {
        void run() throws Exception;
    }

    private Loop() {}

    static void measure(Operation operation) throws Exception {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        warmUp(operation);
        System.out.println("ready");
        while (!new File("go").exists()) {
            repeat(operation, PIECE_NANOS);
        }
        // Leaving that loop makes the compiler start again.
        repeat(operation, SETTLING_NANOS);
        long start = system.getProcessCpuTime();
        double count = repeat(operation, MEASURED_NANOS);
        System.out.println("result " + (system.getProcessCpuTime() - start) / count);
    }

    /** Prints the 99.9th percentile of the operation's own times, over 20 s. It needs a machine to itself. */
    static void measureTail(Operation operation) throws Exception {
        long[] times = new long[2_000_000];
        warmUp(operation);
        int count = 0;
        for (long now = System.nanoTime(), end = now + TAIL_NANOS; now < end && count < times.length; count++) {
            operation.run();
            times[count] = System.nanoTime() - now;
            now += times[count];
        }
        Arrays.sort(times, 0, count);
        System.out.println("result " + times[count - count / 1000]);
    }

    /** The compiler's threads count as CPU time too, and JFR's start leaves them a long queue. */
    private static void warmUp(Operation operation) throws Exception {
        repeat(operation, WARM_UP_NANOS);
        for (int quiet = 0, seconds = 0; quiet < 2 && seconds < 30; seconds++) {
            long before = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
            repeat(operation, 1_000_000_000L);
            quiet = ManagementFactory.getCompilationMXBean().getTotalCompilationTime() - before < 20 ? quiet + 1 : 0;
        }
    }

    /** In pieces, so that the compiler sees the hot loop end, and need not start again when it does. */
    private static long repeat(Operation operation, long nanos) throws Exception {
        long count = 0;
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
            count += piece(operation);
        }
        return count;
    }

    private static long piece(Operation operation) throws Exception {
        long count = 0;
        for (long end = System.nanoTime() + PIECE_NANOS; System.nanoTime() < end; ) {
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
