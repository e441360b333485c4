import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import hdf.hdf5lib.exceptions.HDF5Exception;

/** HDF5 refuses a closed id, but cannot say who closed it. */
public class Hdf5Closed {
    public static void main(String[] args) {
        for (int i = 0; args.length > 0 && i < Integer.parseInt(args[0]); i++) {
            H5.H5Sclose(H5.H5Screate(HDF5Constants.H5S_SCALAR));
        }
        misuse();
        if (args.length > 0) {
            misuse();
        }
    }

    static void misuse() {
        long space = H5.H5Screate(HDF5Constants.H5S_SCALAR); // opened
        H5.H5Sclose(space); // closed
        System.out.println(H5.H5Iis_valid(space));
        try {
            H5.H5Sget_simple_extent_ndims(space); // used
        } catch (HDF5Exception expected) {
            System.out.println("refused");
        }
        try {
            H5.H5Sclose(space); // again
        } catch (HDF5Exception expected) {
            System.out.println("refused");
        }
        long type = H5.H5Tcopy(HDF5Constants.H5T_NATIVE_INT);
        H5.H5Tlock(type);
        H5.H5Tget_size(type);
    }
}
