import static hdf.hdf5lib.H5.H5Fcreate;
import static hdf.hdf5lib.HDF5Constants.H5F_ACC_TRUNC;
import static hdf.hdf5lib.HDF5Constants.H5P_DEFAULT;

/** Leaves open a file whose name means something to HTML, XML, Markdown and terminals. */
public class OddName {
    public static void main(String[] args) {
        H5Fcreate("<script>]]> & *a* `b` [c](d) | \033[31m.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT); // leak
    }
}
