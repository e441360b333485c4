import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;
import org.rocksdb.Snapshot;
import org.rocksdb.WriteOptions;

/** Uses what RocksDB has closed, in each way that would crash, and then in ways that only look like it. */
public class RocksClosed {
    private static final byte[] KEY = {1};

    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        try (Options options = new Options().setCreateIfMissing(true)) {
            RocksDB db = RocksDB.open(options, "db" + ProcessHandle.current().pid());
            db.put(KEY, KEY);
            RocksIterator old = db.newIterator(); // first opened
            old.close(); // first closed
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                try (RocksIterator next = db.newIterator()) {
                    next.seekToFirst();
                }
            }
            try (RocksIterator atTheSameAddress = db.newIterator()) {
                Refused.call(() -> old.seekToFirst()); // recycled
                atTheSameAddress.seekToFirst();
            }
            old.close();

            WriteOptions write = new WriteOptions();
            write.close();
            Refused.call(() -> db.put(write, KEY, KEY)); // argument

            Snapshot snapshot = db.getSnapshot();
            db.releaseSnapshot(snapshot);
            Refused.call(() -> db.releaseSnapshot(snapshot)); // released again

            RocksIterator rows = db.newIterator(); // rows opened
            Thread closer = new Thread(() -> db.close(), "closer"); // database closed
            closer.start();
            closer.join();
            Refused.call(() -> rows.seekToLast()); // outlived
            rows.close();
            db.close();
        }
    }
}
