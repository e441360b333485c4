import java.io.File;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;

/** Makes and closes options until there is a file named "go", and then uses one after its close. */
public class BusyRocks {
    private static ReadOptions closedOptions() {
        try (ReadOptions options = new ReadOptions()) {
            return options;
        }
    }

    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB db = RocksDB.open(options, "db")) {
            while (!new File("go").exists()) {
                for (int i = 0; i < 1000; i++) {
                    closedOptions();
                }
                Thread.sleep(1);
            }
            for (int i = 0; i < 3; i++) {
                db.getSnapshot(); // leak
            }
            Refused.call(() -> db.get(closedOptions(), new byte[1])); // used
        }
    }
}
