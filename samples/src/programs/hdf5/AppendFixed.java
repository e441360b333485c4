import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

/** {@code AppendLeak}, with the dataspace closed. */
public class AppendFixed {
    private static final int BATCH = 100;

    public static void main(String[] args) throws Exception {
        long file = H5Fcreate("readings.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        long dataset = Readings.create(file);
        for (int batch = Integer.parseInt(args[0]); batch > 0; batch--) {
            Readings.write(dataset, length(dataset), new long[BATCH]);
        }
        H5Dclose(dataset);
        H5Fclose(file);
    }

    private static long length(long dataset) {
        long space = H5Dget_space(dataset);
        try {
            long[] length = {0};
            H5Sget_simple_extent_dims(space, length, null);
            return length[0];
        } finally {
            H5Sclose(space);
        }
    }
}
