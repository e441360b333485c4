import com.github.luben.zstd.ZstdCompressCtx;
import org.mockito.MockedConstruction;
import org.mockito.Mockito;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;

/** Mocks watched classes, whose constructors Mockito's agent gives a second path, and then uses them for real. */
public class Mocked {
    public static void main(String[] args) {
        RocksDB.loadLibrary();
        System.out.println(Mockito.mock(RocksDB.class).newIterator());
        System.out.println(Mockito.mock(RocksIterator.class).isValid());
        try (MockedConstruction<ZstdCompressCtx> made = Mockito.mockConstruction(ZstdCompressCtx.class)) {
            new ZstdCompressCtx().close();
            System.out.println(made.constructed().size());
        }
        try (ZstdCompressCtx real = new ZstdCompressCtx()) {
            System.out.println(real.compress(new byte[1000]).length);
        }
        System.out.println(new ReadOptions().fillCache()); // leak
    }
}
