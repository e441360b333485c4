import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

/**
 * Appends batches of readings to a dataset. The heap stays flat and H5Fget_obj_count says 2, while the process grows.
 * {@code AppendFixed} is the same program, mended.
 */
public class AppendLeak {
    private static final int BATCH = 100;

    public static void main(String[] args) throws Exception {
        long file = H5Fcreate("readings.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        long dataset = Readings.create(file);
        for (int batch = Integer.parseInt(args[0]); batch > 0; batch--) {
            Readings.write(dataset, length(dataset), new long[BATCH]);
        }
        System.out.println("HDF5 counts " + H5Fget_obj_count(file, H5F_OBJ_ALL) + " open objects");
        H5Dclose(dataset);
        H5Fclose(file);
    }

    private static long length(long dataset) {
        long[] length = {0};
        H5Sget_simple_extent_dims(H5Dget_space(dataset), length, null); // leak
        return length[0];
    }
}
