import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

import java.lang.management.ManagementFactory;

/** Prints the most heap that a live handle took, at sizes on both sides of a table's growth. */
public class LiveHandles {
    public static void main(String[] args) {
        // This opener has no Java wrapper, so the binding itself keeps nothing for it.
        byte[] encoded = H5Sencode(H5Screate(H5S_SCALAR));
        H5Sdecode(encoded);
        long before = heap();
        double most = 0;
        for (int live = 1; live <= 500_000; live++) {
            H5Sdecode(encoded);
            if (live >= 100_000 && live % 20_000 == 0) {
                most = Math.max(most, (double) (heap() - before) / live);
            }
        }
        System.out.println("result " + most);
    }

    private static long heap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
