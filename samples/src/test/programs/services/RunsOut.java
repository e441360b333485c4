import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Runs out of what its argument names. Like a server, it catches the error. */
public class RunsOut {
    static final List<Object> KEPT = new ArrayList<>();

    static class Plugin {}

    static class Loader extends ClassLoader {
        Loader(byte[] code) {
            defineClass(null, code, 0, code.length); // defined
        }
    }

    public static void main(String[] args) throws Exception {
        try {
            switch (args[0]) {
                case "heap" -> heap();
                case "direct" -> direct();
                case "threads" -> threads();
                case "metaspace" -> metaspace();
                default -> throw new OutOfMemoryError("as a test of error handling might");
            }
        } catch (OutOfMemoryError e) {
            KEPT.clear();
            System.gc();
        }
    }

    static void heap() throws InterruptedException {
        while (true) {
            KEPT.add(new byte[20_000]); // kept
            Thread.sleep(1);
        }
    }

    static void direct() throws InterruptedException {
        for (int i = 0; i < 120; i++) {
            KEPT.add(ByteBuffer.allocateDirect(128 << 10)); // hoarded
        }
        System.out.println("hoarding");
        while (!new java.io.File("go").exists()) {
            Thread.sleep(50);
        }
        ByteBuffer.allocateDirect(2 << 20); // last straw
    }

    static void threads() {
        for (int i = 0; i < 20; i++) {
            Thread idle = new Thread(() -> LockSupport.parkNanos(Long.MAX_VALUE));
            idle.setDaemon(true);
            idle.start(); // started
        }
        new Thread(null, null, "no room for its stack", 1L << 50).start(); // last straw
    }

    static void metaspace() throws Exception {
        try (InputStream in = RunsOut.class.getResourceAsStream("RunsOut$Plugin.class")) {
            byte[] code = in.readAllBytes();
            while (true) {
                KEPT.add(new Loader(code));
            }
        }
    }
}
