import java.nio.ByteBuffer;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;

/** Reads from RocksDB: a get, then new options and an iterator, a seek and five steps. */
public class Reads {
    private static final int KEYS = 10_000;
    private static int next;

    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB db =
                        RocksDB.open(options, "db" + ProcessHandle.current().pid());
                FlushOptions flush = new FlushOptions()) {
            byte[][] keys = new byte[KEYS + 5][];
            for (int i = 0; i < keys.length; i++) {
                keys[i] = ByteBuffer.allocate(8).putLong(i).array();
                db.put(keys[i], new byte[100]);
            }
            db.flush(flush);
            Loop.measure(() -> {
                next = (next + 7919) % KEYS;
                db.get(keys[next]);
                try (ReadOptions reading = new ReadOptions();
                        RocksIterator rows = db.newIterator(reading)) {
                    rows.seek(keys[next]);
                    for (int i = 0; i < 5; i++) {
                        rows.next();
                    }
                }
            });
        }
    }
}
