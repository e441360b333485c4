import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

import hdf.hdf5lib.exceptions.HDF5Exception;
import java.lang.reflect.Method;

/** Small scenes, each named by an argument. */
public class Ids {
    public static void main(String[] args) throws Exception {
        for (String scene : args) {
            Ids.class.getDeclaredMethod(scene).invoke(null);
        }
    }

    static void bareOpeners() {
        long file = H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        long group = H5Gcreate(file, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        for (int i = 0; i < 31; i++) {
            H5Gget_create_plist(group); // plist
            H5Iget_file_id(group); // file
        }
        H5Oopen(file, "g", H5P_DEFAULT); // object
        long access = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_fapl_family(access, 1 << 20, H5P_DEFAULT);
        H5Pget_fapl_family(access, new long[1], new long[1]); // member
        H5Pclose(access);
        H5Gclose(group);
        H5Fclose(file);
    }

    static void misuse() {
        for (int i = 0; i < 3; i++) {
            long space = H5Screate(H5S_SCALAR);
            try {
                H5Dclose(space); // wrong
            } catch (HDF5Exception expected) {
                H5Sclose(space);
            }
            try {
                H5Sclose(space); // twice
            } catch (HDF5Exception expected) {
                System.out.println("refused");
            }
        }
    }

    static void harmlessFailures() {
        mustFail(() -> H5Fopen("absent.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
        mustFail(() -> H5Tclose(H5T_NATIVE_INT));
        H5Sclose(-1);
        H5Pclose(H5P_DEFAULT);
        long access = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_fclose_degree(access, H5F_CLOSE_SEMI);
        long file = H5Fcreate("semi.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
        long group = H5Gcreate(file, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        mustFail(() -> H5Fclose(file));
        H5Gclose(group);
        H5Fclose(file);
        H5Pclose(access);
    }

    static void endedByOthers() {
        long errors = H5Eregister_class("class", "library", "1");
        H5Ecreate_msg(errors, H5E_MAJOR, "goes with its class");
        H5Eunregister_class(errors);
        H5Eset_current_stack(H5Eget_current_stack());
    }

    static void weakFilesBesideAStrongOne() {
        long strong = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_fclose_degree(strong, H5F_CLOSE_STRONG);
        long file = H5Fcreate("strong.h5", H5F_ACC_TRUNC, H5P_DEFAULT, strong);
        for (int i = 0; i < 50; i++) {
            H5Gcreate(file, "g" + i, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        }
        for (int i = 0; i < 20; i++) {
            H5Fclose(H5Fcreate("weak.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
        }
        H5Fclose(file);
        H5Pclose(strong);
    }

    static void twoFailedClosesThatTookEffect() {
        long[] spaces = {H5Screate(H5S_SCALAR), H5Screate(H5S_SCALAR)};
        for (long space : spaces) {
            endUnseen(space);
            mustFail(() -> H5Sclose(space));
        }
        H5Sclose(H5Screate(H5S_SCALAR));
    }

    private static void endUnseen(long space) {
        try {
            Method close = hdf.hdf5lib.H5.class.getDeclaredMethod("_H5Sclose", long.class);
            close.setAccessible(true);
            close.invoke(null, space);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static void libraryClosed() {
        H5Screate(H5S_SCALAR);
        H5close();
    }

    static void closedInHook() {
        long file = H5Fcreate("hook.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            java.util.concurrent.locks.LockSupport.parkNanos(700_000_000);
            H5Fclose(file);
        }));
    }

    static void twoCallers() {
        for (int i = 0; i < 11; i++) {
            H5Sclose(scalar());
            scalar();
        }
    }

    static void oddName() {
        H5Fcreate("red\033[31m <b>.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    }

    private static long scalar() {
        return H5Screate(H5S_SCALAR); // helper
    }

    private static void mustFail(Runnable call) {
        try {
            call.run();
        } catch (HDF5Exception expected) {
            return;
        }
        throw new AssertionError("HDF5 accepted the call");
    }
}
