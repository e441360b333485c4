import static ncsa.hdf.hdf5lib.H5.*;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import ncsa.hdf.hdf5lib.HDF5Constants;

/** The binding of HDF5 1.8, whose ids are ints. */
public class OldIds {
    public static void main(String[] args) throws Exception {
        Path library = Path.of("libjhdf5.so").toAbsolutePath();
        try (InputStream in = OldIds.class.getResourceAsStream("/org/broadinstitute/hdf5/libjhdf5.2.11.0.so")) {
            Files.copy(in, library);
        }
        System.setProperty("ncsa.hdf.hdf5lib.H5.hdf5lib", library.toString());
        H5open();

        int access = H5Pcreate(HDF5Constants.H5P_FILE_ACCESS);
        H5Pset_fclose_degree(access, HDF5Constants.H5F_CLOSE_STRONG);
        int strong = H5Fcreate("strong.h5", HDF5Constants.H5F_ACC_TRUNC, 0, access);
        H5Gcreate(strong, "closed with its file", 0, 0, 0);
        H5Fclose(strong);
        H5Pclose(access);

        int file = H5Fcreate("weak.h5", HDF5Constants.H5F_ACC_TRUNC, 0, 0);
        for (int i = 0; i < 13; i++) {
            H5Screate_simple(1, new long[] {4}, null); // space
            H5Oopen(file, "/", 0); // object
        }
        H5Fclose(file);
    }
}
