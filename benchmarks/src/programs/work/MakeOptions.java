import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;

/** Makes and closes RocksDB's cheapest object. */
public class MakeOptions {
    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        Loop.measure(() -> new ReadOptions().close());
    }
}
