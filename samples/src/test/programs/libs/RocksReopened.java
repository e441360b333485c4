import org.rocksdb.Options;
import org.rocksdb.RocksDB;

/** Correct Java. Each RocksDB object makes a ReadOptions for itself, which nothing frees. */
public class RocksReopened {
    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        try (Options options = new Options().setCreateIfMissing(true)) {
            for (int i = 0; i < 13; i++) {
                RocksDB.open(options, "db").close(); // reopened
            }
        }
    }
}
