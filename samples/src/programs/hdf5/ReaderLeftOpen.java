import ch.systemsx.cisd.hdf5.HDF5Factory;
import ch.systemsx.cisd.hdf5.IHDF5Reader;
import ch.systemsx.cisd.hdf5.IHDF5Writer;
import java.util.ArrayList;
import java.util.List;

/** Opens JHDF5 readers and keeps them. With the argument "fixed" it closes each one. */
public class ReaderLeftOpen {
    private static final List<IHDF5Reader> READERS = new ArrayList<>();

    public static void main(String[] args) {
        try (IHDF5Writer writer = HDF5Factory.open("samples.h5")) {
            writer.int32().writeArray("run/counts", new int[] {3, 1, 4});
            writer.string().setAttr("run", "operator", "night shift");
        }
        for (int i = 0; i < 7; i++) {
            if (List.of(args).contains("fixed")) {
                try (IHDF5Reader reader = HDF5Factory.openForReading("samples.h5")) {
                    read(reader);
                }
            } else {
                READERS.add(HDF5Factory.openForReading("samples.h5")); // leak
                read(READERS.get(i));
            }
        }
    }

    private static void read(IHDF5Reader reader) {
        System.out.println(reader.string().getAttr("run", "operator") + ": "
                + reader.int32().readArray("run/counts")[2]);
    }
}
