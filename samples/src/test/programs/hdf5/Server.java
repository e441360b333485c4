import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

import java.io.File;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Turns a pool over as often a second as its argument says, and through the same helper loses 100 ids a second. It
 * ends in the way that a file in its folder names.
 */
public class Server {
    private static final List<long[]> HOARD = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        Queue<Long> pool = new ArrayDeque<>();
        long start = System.nanoTime();
        for (long step = 1; ; step++) {
            for (int i = Integer.parseInt(args[0]) / 100; i > 0; i--) {
                pool.add(space());
                if (pool.size() > 200) {
                    H5Sclose(pool.remove());
                }
            }
            space();
            Thread.sleep(Math.max(0, 10 * step - (System.nanoTime() - start) / 1_000_000));
            if (step == 1) {
                System.out.println("serving");
            }
            if (new File("halt").exists()) {
                Runtime.getRuntime().halt(3);
            }
            if (new File("segfault").exists()) {
                Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
                unsafe.setAccessible(true);
                unsafe.getType().getMethod("putLong", long.class, long.class).invoke(unsafe.get(null), 8, 1);
            }
            while (new File("OutOfMemoryError").exists()) {
                HOARD.add(new long[4096]);
            }
        }
    }

    private static long space() {
        return H5Screate(H5S_SCALAR); // helper
    }
}
