import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

import java.util.Random;

/**
 * Writes a compressed dataset while another thread allocates. The binding holds the array critical all through the
 * compression, so that thread waits. With the argument "fixed" the binding copies the array instead.
 */
public class StallingWrite {
    private static volatile Object garbage;

    public static void main(String[] args) throws Exception {
        long[] values = new Random(1).longs(1_500_000, 0, 1000).toArray();
        long file = H5Fcreate("compressed.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        long shape = H5Screate_simple(1, new long[] {values.length}, null);
        long layout = H5Pcreate(H5P_DATASET_CREATE);
        H5Pset_chunk(layout, 1, new long[] {250_000});
        H5Pset_deflate(layout, 6);
        long dataset = H5Dcreate(file, "values", H5T_NATIVE_INT64, shape, H5P_DEFAULT, layout, H5P_DEFAULT);

        Thread allocator = new Thread(() -> {
            while (true) {
                garbage = new byte[4096];
            }
        });
        allocator.setDaemon(true);
        allocator.start();
        if (args.length > 0) {
            H5Dwrite_long(dataset, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, values, false);
        } else {
            H5Dwrite_long(dataset, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, values); // stall
        }

        H5Dclose(dataset);
        H5Pclose(layout);
        H5Sclose(shape);
        H5Fclose(file);
    }
}
