import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.CRC32;

/** Starts a hundred virtual threads, each of which yields a few times and does a little work. */
public class VirtualThreads {
    private static final byte[] REQUEST = new byte[256];

    public static void main(String[] args) throws Exception {
        Loop.measure(() -> {
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 100; i++) {
                    threads.execute(VirtualThreads::serve);
                }
            }
        });
    }

    private static void serve() {
        CRC32 sum = new CRC32();
        for (int step = 0; step < 3; step++) {
            sum.update(REQUEST.clone());
            Thread.yield();
        }
    }
}
