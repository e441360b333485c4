import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Virtual threads that use handles from many places, some of them pinned by a native frame. They share no lock. */
public class PinnedCallers {
    static native void runPinned(Runnable task);

    static void work(int path, int depth) {
        if (depth == 0) {
            new Inflater().end();
            new Deflater().end();
        } else if (path % 2 == 0) {
            work(path / 2, depth - 1);
        } else {
            work(path / 2, depth - 1);
        }
    }

    @SuppressWarnings("restricted")
    public static void main(String[] args) {
        System.loadLibrary("PinnedCallers");
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 8000; i++) {
                int path = i;
                Runnable task = () -> work(path, 11);
                threads.execute(i % 3 == 0 ? () -> runPinned(task) : task);
            }
        }
        System.out.println("done");
    }
}
