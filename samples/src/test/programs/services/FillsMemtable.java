import java.util.Random;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;

/** Writes fast into a database whose memtable is far from its limit, until it is killed. */
public class FillsMemtable {
    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        byte[] key = new byte[16];
        try (Options options = new Options()
                        .setCreateIfMissing(true)
                        .setWriteBufferSize(1L << 30)
                        .setArenaBlockSize(1 << 18);
                RocksDB database = RocksDB.open(options, "database")) {
            while (true) {
                random.nextBytes(key);
                database.put(key, new byte[30_000]); // written
                Thread.sleep(10);
            }
        }
    }
}
