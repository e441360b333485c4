import static org.hdfgroup.javahdf5.hdf5_h.*;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;

/** Loses dataspaces, and leaves its groups to a file that closes them with it. */
@SuppressWarnings("restricted")
public class ForeignHdf5 {
    private static final int TRUNCATE = 2;
    private static final int CLOSE_STRONG = 3;

    public static void main(String[] args) {
        H5open();
        long access = H5Pcreate(
                LIBRARY.findOrThrow("H5P_CLS_FILE_ACCESS_ID_g").reinterpret(8).get(ValueLayout.JAVA_LONG, 0));
        H5Pset_fclose_degree(access, CLOSE_STRONG);
        try (Arena arena = Arena.ofConfined()) {
            long file = H5Fcreate(arena.allocateFrom("foreign.h5"), TRUNCATE, 0, access);
            for (int i = 0; i < 23; i++) {
                H5Gopen2(file, arena.allocateFrom("/"), 0);
                H5Sclose(H5Screate(0));
                H5Screate(0); // leak
            }
            H5Fclose(file);
        }
        H5Pclose(access);
    }
}
