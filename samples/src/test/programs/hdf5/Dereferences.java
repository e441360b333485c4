import static hdf.hdf5lib.H5.H5Idec_ref;
import static hdf.hdf5lib.H5.H5Screate;
import static hdf.hdf5lib.HDF5Constants.H5S_SCALAR;

/** Correct: it ends its ids with a native method, which cannot be woven after an attach. */
public class Dereferences {
    public static void main(String[] args) throws Exception {
        for (long step = 0; ; step++) {
            H5Idec_ref(H5Screate(H5S_SCALAR));
            Thread.sleep(5);
            if (step == 0) {
                System.out.println("serving");
            }
        }
    }
}
