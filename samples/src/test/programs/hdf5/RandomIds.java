import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

import hdf.hdf5lib.exceptions.HDF5Exception;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** Makes random calls, many of them wrong, and checks now and then that the ledger agrees with H5Iis_valid. */
public class RandomIds {
    private final Random random;
    private final List<Long> ids = new ArrayList<>();
    private int names;

    RandomIds(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] args) throws Exception {
        RandomIds run = new RandomIds(Long.parseLong(args[0]));
        for (int round = 0; round < 12; round++) {
            for (int step = 0; step < 500; step++) {
                try {
                    run.step();
                } catch (HDF5Exception | IllegalArgumentException refused) {
                    // The library's answer to a wrong call is part of the test.
                }
            }
            H5Sclose(H5Screate(H5S_SCALAR));
            Counts.compare("hdf5.", run.truth());
        }
    }

    private void step() {
        List<LongSupplier> openers = List.of(
                this::file,
                () -> H5Freopen(pick(H5I_FILE)),
                () -> H5Iget_file_id(pick(H5I_GROUP)),
                () -> H5Gcreate(pick(H5I_FILE), "n" + names++, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
                () -> H5Oopen(pick(H5I_GROUP), ".", H5P_DEFAULT),
                () -> H5Screate_simple(1, new long[] {4}, null),
                () -> H5Dcreate(pick(H5I_GROUP), "n" + names++, H5T_NATIVE_INT, pick(H5I_DATASPACE), 0, 0, 0),
                () -> H5Acreate(pick(H5I_GROUP), "n" + names++, H5T_NATIVE_INT, pick(H5I_DATASPACE), 0, 0),
                () -> H5Dget_space(pick(H5I_DATASET)),
                () -> H5Dget_type(pick(H5I_DATASET)),
                () -> H5Tget_native_type(pick(H5I_DATATYPE)),
                () -> H5Gget_create_plist(pick(H5I_GROUP)),
                () -> H5Sdecode(H5Sencode(pick(H5I_DATASPACE))));
        switch (random.nextInt(12)) {
            case 0 -> H5Iinc_ref(recent());
            case 1 -> H5Idec_ref(recent());
            case 2 -> H5Oclose(recent());
            case 3 -> H5Sclose(recent());
            case 4 -> H5Tcommit(pick(H5I_FILE), "n" + names++, pick(H5I_DATATYPE), 0, 0, 0);
            case 5, 6 -> close(recent());
            default -> {
                long id = openers.get(random.nextInt(openers.size())).getAsLong();
                if (!ids.contains(id)) {
                    ids.add(id);
                }
            }
        }
    }

    private long file() {
        long access = H5Pcreate(H5P_FILE_ACCESS);
        try {
            H5Pset_fclose_degree(access, random.nextBoolean() ? H5F_CLOSE_STRONG : H5F_CLOSE_WEAK);
            return H5Fcreate("f" + names++ + ".h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
        } finally {
            H5Pclose(access);
        }
    }

    private static void close(long id) {
        switch (kind(id)) {
            case "hdf5.file" -> H5Fclose(id);
            case "hdf5.group" -> H5Gclose(id);
            case "hdf5.dataset" -> H5Dclose(id);
            case "hdf5.datatype" -> H5Tclose(id);
            case "hdf5.attribute" -> H5Aclose(id);
            case "hdf5.plist" -> H5Pclose(id);
            default -> H5Sclose(id);
        }
    }

    private long recent() {
        return ids.isEmpty() ? -1 : ids.get(ids.size() - 1 - random.nextInt(Math.min(30, ids.size())));
    }

    private long pick(int type) {
        for (int tries = 0; tries < 50; tries++) {
            long id = recent();
            if (id >>> 56 == type) {
                return id;
            }
        }
        return -1;
    }

    private static String kind(long id) {
        return Map.of(
                        H5I_FILE, "hdf5.file",
                        H5I_GROUP, "hdf5.group",
                        H5I_DATASET, "hdf5.dataset",
                        H5I_DATATYPE, "hdf5.datatype",
                        H5I_ATTR, "hdf5.attribute",
                        H5I_GENPROP_LST, "hdf5.plist")
                .getOrDefault((int) (id >>> 56), "hdf5.dataspace");
    }

    private Map<String, Long> truth() {
        Map<String, Long> live = new TreeMap<>();
        ids.stream().filter(id -> H5Iis_valid(id)).forEach(id -> live.merge(kind(id), 1L, Long::sum));
        return live;
    }
}
