import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Checkpoint;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.OptimisticTransactionDB;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Transaction;
import org.rocksdb.TransactionDB;
import org.rocksdb.TransactionDBOptions;
import org.rocksdb.TtlDB;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteBatchWithIndex;
import org.rocksdb.WriteOptions;

/** Uses RocksDB correctly and, with an argument, wrongly too. */
public class Rocks {
    private static final byte[] KEY = {1};

    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        System.out.println("made " + makeAndCloseEveryClass());
        RocksIterator late = null;
        try (BloomFilter filter = new BloomFilter(10);
                LRUCache cache = new LRUCache(1 << 20);
                Options options = new Options()
                        .setCreateIfMissing(true)
                        .setTableFormatConfig(new BlockBasedTableConfig()
                                .setFilterPolicy(filter)
                                .setBlockCache(cache));
                RocksDB db = RocksDB.open(options, "db")) {
            use(db);
            useTheOtherDatabases(options);
            for (int i = 0; args.length > 0 && i < 23; i++) {
                new WriteBatch().put(KEY, KEY); // batch
                db.get(new ReadOptions(), KEY); // options
            }
            if (args.length > 0) {
                db.getSnapshot().close(); // snapshot
                late = db.newIterator(); // after its database
            }
        }
        if (late != null) {
            late.close();
        }
        useColumnFamilies();
        System.gc();
        Thread.sleep(300);
    }

    private static int makeAndCloseEveryClass() throws Exception {
        int made = 0;
        try (JarFile jar = new JarFile(Path.of(RocksDB.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toFile())) {
            for (String name : jar.stream()
                    .map(Object::toString)
                    .filter(each -> each.matches("org/rocksdb/\\w+\\.class"))
                    .toList()) {
                Class<?> type = Class.forName(
                        name.replace(".class", "").replace('/', '.'), false, Rocks.class.getClassLoader());
                for (Constructor<?> maker : type.getConstructors()) {
                    if (AbstractNativeReference.class.isAssignableFrom(type)
                            && !Modifier.isAbstract(type.getModifiers())
                            && maker.getParameterCount() == 0) {
                        ((AutoCloseable) maker.newInstance()).close();
                        made++;
                    }
                }
            }
        }
        return made;
    }

    private static void use(RocksDB db) throws Exception {
        try (WriteOptions write = new WriteOptions();
                WriteBatchWithIndex batch = new WriteBatchWithIndex();
                Slice bound = new Slice("z");
                ReadOptions read = new ReadOptions().setIterateUpperBound(bound);
                Checkpoint checkpoint = Checkpoint.create(db)) {
            batch.put(KEY, KEY);
            batch.newIterator().close();
            db.write(write, batch);
            db.releaseSnapshot(db.getSnapshot());
            db.getDefaultColumnFamily().getName();
            db.getEnv().getBackgroundThreads(org.rocksdb.Priority.LOW);
            read.iterateUpperBound().size();
            checkpoint.createCheckpoint("checkpoint");
            for (int i = 0; i < 500; i++) {
                try (RocksIterator iterator = db.newIterator(read)) {
                    iterator.seekToFirst();
                }
            }
        }
    }

    private static void useTheOtherDatabases(Options options) throws Exception {
        try (TransactionDBOptions locking = new TransactionDBOptions();
                TransactionDB db = TransactionDB.open(options, locking, "pessimistic");
                OptimisticTransactionDB optimistic = OptimisticTransactionDB.open(options, "optimistic");
                WriteOptions write = new WriteOptions();
                Transaction transaction = db.beginTransaction(write)) {
            transaction.put(KEY, KEY);
            transaction.getWriteBatch().count();
            transaction.commit();
            optimistic.beginTransaction(write).close();
            optimistic.getBaseDB().get(KEY);
        }
        TtlDB.open(options, "ttl").close();
        RocksDB.open("plain").close();
        RocksDB.openReadOnly("plain").close();
    }

    private static void useColumnFamilies() throws Exception {
        List<ColumnFamilyHandle> handles = new ArrayList<>();
        try (ColumnFamilyOptions family = new ColumnFamilyOptions();
                DBOptions options = new DBOptions().setCreateIfMissing(true);
                RocksDB db = RocksDB.open(
                        options,
                        "families",
                        List.of(new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, family)),
                        handles)) {
            handles.add(db.createColumnFamily(new ColumnFamilyDescriptor(KEY, family)));
            handles.forEach(ColumnFamilyHandle::close);
        }
    }
}
