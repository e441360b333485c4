import static hdf.hdf5lib.H5.*;

/** The cheapest pair of calls that HDF5 has, and so the worst case for the ledger. */
public class CreateClose {
    public static void main(String[] args) throws Exception {
        long[] shape = {100};
        Loop.measure(() -> H5Sclose(H5Screate_simple(1, shape, null)));
    }
}
