import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.Pipe;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Opens descriptors in the way that its argument names. */
public class Descriptors {
    static final List<Closeable> KEPT = new ArrayList<>();
    static final File FILE = new File("/dev/null");

    static native void openStream(boolean closes);

    static native void openThroughPointer();

    static native void openAndCloseUnseen();

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Descriptors");
        switch (args[0]) {
            case "keep" -> openAll(211, false);
            case "close" -> openAll(211, true);
            case "few" -> openAll(41, false);
            case "drop" -> drop();
            case "exhaust" -> exhaust();
            case "recover" -> recover();
            default -> serve();
        }
        System.out.println("open " + (new File("/proc/self/fd").list().length));
    }

    static void openAll(int count, boolean closes) throws IOException {
        for (int i = 0; i < count; i++) {
            KEPT.add(new FileInputStream(FILE)); // file
            KEPT.add(Files.newDirectoryStream(Path.of("."))); // directory
            KEPT.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress())); // socket
            KEPT.add(Selector.open()); // selector
            Pipe pipe = Pipe.open(); // pipe
            KEPT.addAll(List.of(pipe.source(), pipe.sink()));
            openStream(closes); // stream
            openAndCloseUnseen();
            if (closes) {
                closeAll();
            } else {
                openThroughPointer(); // pointer
            }
        }
    }

    static void closeAll() throws IOException {
        for (Closeable each : KEPT) {
            each.close();
        }
        KEPT.clear();
    }

    static void drop() throws Exception {
        int before = new File("/proc/self/fd").list().length;
        for (int i = 0; i < 223; i++) {
            new FileInputStream(FILE).read(); // dropped
        }
        while (new File("/proc/self/fd").list().length > before + 5) {
            System.gc();
            Thread.sleep(50);
        }
    }

    static void exhaust() throws IOException {
        while (true) {
            KEPT.add(new FileInputStream(FILE)); // exhausted
        }
    }

    static void recover() throws IOException {
        try {
            exhaust();
        } catch (IOException tooMany) {
            closeAll();
        }
    }

    /** A slow leak beside a line that opens and closes without rest. */
    static void serve() throws Exception {
        for (long due = System.nanoTime(); ; due += 40_000_000) {
            KEPT.add(new FileInputStream(FILE)); // slow
            while (System.nanoTime() - due < 0) {
                busy();
            }
        }
    }

    static void busy() throws IOException {
        new FileInputStream(FILE).close(); // busy
    }
}
