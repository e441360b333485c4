import java.nio.ByteBuffer;
import java.util.List;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;

/** Correct Java. RocksDB 7.9's JNI code keeps two copies of int arrays in each of these calls. */
public class RocksMultiGet {
    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB db = RocksDB.open(options, "db");
                ReadOptions read = new ReadOptions()) {
            for (int i = 0; i < 111; i++) {
                db.multiGetByteBuffers(read, one(), one()); // get
            }
        }
    }

    private static List<ByteBuffer> one() {
        return List.of(ByteBuffer.allocateDirect(8));
    }
}
