import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A service that grows in the way that its first argument names, beside much correct work. The second counts its steps. */
public class Growing {
    private static final int BYTES = 64 << 10;
    private static final List<Object> KEPT = new ArrayList<>();

    private static Object unsafe;
    private static FileChannel file;

    static native void lose(int bytes);

    static native void work(int bytes);

    static native void refresh(int bytes);

    static native void fragment(int bytes);

    static native void hide(int bytes);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Growing");
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = field.get(null);
        file = FileChannel.open(Files.write(Path.of(args[0] + ".data"), new byte[BYTES]));
        refresh(BYTES);
        System.out.println("serving");

        for (int step = 0; step < Integer.parseInt(args[1]); step++, Thread.sleep(10)) {
            for (int i = 0; i < 100; i++) {
                work(1000);
            }
            grow(args[0], step);
            if (step % 200 == 0) {
                System.gc();
            }
        }
        System.gc();
        System.exit(0);
    }

    private static void grow(String way, int step) throws Exception {
        switch (way) {
            case "slow" -> lose(1000); // slow
            case "malloc" -> lose(BYTES); // malloc
            case "cache" -> refresh(BYTES);
            case "fragments" -> fragment(BYTES);
            case "hidden" -> hide(BYTES);
            case "buffers" -> {
                KEPT.add(ByteBuffer.allocateDirect(BYTES)); // direct
                KEPT.add(file.map(FileChannel.MapMode.READ_ONLY, 0, BYTES).load()); // mapped
                long address = (long) unsafe.getClass()
                        .getMethod("allocateMemory", long.class)
                        .invoke(unsafe, BYTES); // unsafe
                unsafe.getClass()
                        .getMethod("setMemory", long.class, long.class, byte.class)
                        .invoke(unsafe, address, BYTES, (byte) 1);
            }
            case "garbage" -> {
                ByteBuffer.allocateDirect(BYTES);
                file.map(FileChannel.MapMode.READ_ONLY, 0, BYTES).load();
            }
            case "threads" -> {
                if (step % 10 == 0) {
                    ExecutorService pool = Executors.newFixedThreadPool(1);
                    KEPT.add(pool);
                    pool.execute(Growing::load); // thread
                }
            }
            default -> {}
        }
    }

    private static void load() {
        try (FileChannel zeros = FileChannel.open(Path.of("/dev/zero"))) {
            zeros.read(ByteBuffer.allocate(8 * BYTES)); // cached
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
