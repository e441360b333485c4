import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A short run that leaves some threads and mappings from each line. */
public class LeftAtTheEnd {
    static final List<Object> KEPT = new ArrayList<>();

    static native long map(boolean shared);

    static Thread daemon(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("LeftAtTheEnd");
        int count = Integer.parseInt(args[0]);
        ExecutorService pool = Executors.newFixedThreadPool(args.length > 1 ? 250 : 2, LeftAtTheEnd::daemon);
        try (FileChannel file = FileChannel.open(Files.write(Path.of("page"), new byte[4096]))) {
            for (int i = 0; i < count; i++) {
                KEPT.add(new Timer(true)); // thread
                KEPT.add(map(false)); // anonymous
                KEPT.add(map(true)); // shared
                KEPT.add(file.map(FileChannel.MapMode.READ_ONLY, 0, 4096)); // buffer
            }
            for (int i = 0; i < 250; i++) {
                file.map(FileChannel.MapMode.READ_ONLY, 0, 4096);
                pool.execute(() -> {});
            }
        }
    }
}
