import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

/** A one-dimensional dataset that can grow. This part of the appending samples is correct. */
final class Readings {
    private Readings() {}

    static long create(long file) {
        long shape = H5Screate_simple(1, new long[] {0}, new long[] {H5S_UNLIMITED});
        long layout = H5Pcreate(H5P_DATASET_CREATE);
        try {
            H5Pset_chunk(layout, 1, new long[] {3000});
            return H5Dcreate(file, "readings", H5T_NATIVE_INT64, shape, H5P_DEFAULT, layout, H5P_DEFAULT);
        } finally {
            H5Pclose(layout);
            H5Sclose(shape);
        }
    }

    static void write(long dataset, long offset, long[] values) {
        long[] count = {values.length};
        H5Dset_extent(dataset, new long[] {offset + values.length});
        long target = H5Dget_space(dataset);
        long memory = H5Screate_simple(1, count, null);
        try {
            H5Sselect_hyperslab(target, H5S_SELECT_SET, new long[] {offset}, null, count, null);
            H5Dwrite_long(dataset, H5T_NATIVE_INT64, memory, target, H5P_DEFAULT, values);
        } finally {
            H5Sclose(memory);
            H5Sclose(target);
        }
    }
}
