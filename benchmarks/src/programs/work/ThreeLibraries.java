import static hdf.hdf5lib.H5.H5Sclose;
import static hdf.hdf5lib.H5.H5Screate_simple;

import java.util.zip.Inflater;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;

/** Opens and closes a handle of each of three libraries, so that no shared code sees only one of them. */
public class ThreeLibraries {
    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        long[] shape = {100};
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB db =
                        RocksDB.open(options, "db" + ProcessHandle.current().pid())) {
            db.put(new byte[] {1}, new byte[] {1});
            Loop.measure(() -> {
                H5Sclose(H5Screate_simple(1, shape, null));
                db.newIterator().close();
                new Inflater().end();
            });
        }
    }
}
