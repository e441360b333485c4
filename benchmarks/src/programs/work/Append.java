import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

/** Appends 100 longs to a dataset: open, extend, select, write, close. */
public class Append {
    private static final long[] ROWS = {100};
    private static final long WRAP_AT = 3_000_000;

    private static long length;

    public static void main(String[] args) throws Exception {
        long file = H5Fcreate(ProcessHandle.current().pid() + ".h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        long shape = H5Screate_simple(1, new long[] {0}, new long[] {H5S_UNLIMITED});
        long layout = H5Pcreate(H5P_DATASET_CREATE);
        H5Pset_chunk(layout, 1, new long[] {3000});
        H5Dclose(H5Dcreate(file, "values", H5T_NATIVE_INT64, shape, H5P_DEFAULT, layout, H5P_DEFAULT));
        long[] values = new long[100];
        Loop.measure(() -> append(file, values));
    }

    private static void append(long file, long[] values) {
        long dataset = H5Dopen(file, "values", H5P_DEFAULT);
        length = length % WRAP_AT + values.length;
        H5Dset_extent(dataset, new long[] {length});
        long target = H5Dget_space(dataset);
        long memory = H5Screate_simple(1, ROWS, null);
        H5Sselect_hyperslab(target, H5S_SELECT_SET, new long[] {length - values.length}, null, ROWS, null);
        H5Dwrite_long(dataset, H5T_NATIVE_INT64, memory, target, H5P_DEFAULT, values);
        H5Sclose(memory);
        H5Sclose(target);
        H5Dclose(dataset);
    }
}
