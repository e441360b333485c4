import org.rocksdb.Options;
import org.rocksdb.RocksDB;

/** Opens and closes a RocksDB iterator, and does nothing with it. */
public class Iterate {
    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB db =
                        RocksDB.open(options, "db" + ProcessHandle.current().pid())) {
            db.put(new byte[] {1}, new byte[] {1});
            Loop.measure(() -> db.newIterator().close());
        }
    }
}
