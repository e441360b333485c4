import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

import java.util.ArrayList;
import java.util.List;

/** Correct Java. It prints how many datatypes HDF5 itself counts as open at the end: the binding's C code loses them. */
public class VariableLength {
    public static void main(String[] args) {
        long file = H5Fcreate("lists.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        long type = H5Tvlen_create(H5T_NATIVE_INT);
        long space = H5Screate_simple(1, new long[] {1}, null);
        long dataset = H5Dcreate(file, "lists", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        Object[] lists = {new ArrayList<>(List.of(1, 2, 3))};
        for (int i = 0; i < 300; i++) {
            H5DwriteVL(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, lists); // write
            H5Sclose(H5Dget_space(dataset));
            H5Tclose(H5Dget_type(dataset));
        }
        H5Dclose(dataset);
        H5Sclose(space);
        H5Tclose(type);
        H5Fclose(file);
        System.out.println(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_DATATYPE) + " datatypes are open");
    }
}
