import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Uses an iterator that RocksDB has freed, which crashes the JVM. */
public class RocksCrash {
    public static void main(String[] args) throws RocksDBException {
        RocksDB.loadLibrary();
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB db = RocksDB.open(options, "db")) {
            RocksIterator rows = db.newIterator(); // opened
            rows.close(); // closed
            rows.seekToFirst(); // used
        }
    }
}
