import static hdf.hdf5lib.H5.*;
import static hdf.hdf5lib.HDF5Constants.*;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;

/** Uses five libraries correctly for some seconds, on threads that come and go, beside collections and dlopen. */
public class FiveLibraries {
    private static long end;
    private static RocksDB db;

    private interface Job {
        void run() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000;
        RocksDB.loadLibrary();
        Options options = new Options().setCreateIfMissing(true).setWriteBufferSize(4 << 20);
        db = RocksDB.open(options, "db" + ProcessHandle.current().pid());
        List<Job> jobs = List.of(
                FiveLibraries::rocksDb,
                FiveLibraries::sqlite,
                FiveLibraries::zstd,
                FiveLibraries::hdf5,
                FiveLibraries::jna,
                FiveLibraries::collect);
        List<Callable<Long>> loops = new ArrayList<>();
        jobs.forEach(job -> loops.add(() -> repeat(job)));
        ExecutorService threads = Executors.newCachedThreadPool();
        StringBuilder result = new StringBuilder("result");
        for (Future<Long> rounds : threads.invokeAll(loops)) {
            result.append(' ').append(rounds.get());
        }
        threads.shutdown();
        db.close();
        options.close();
        System.out.println(result);
    }

    private static long repeat(Job job) throws Exception {
        long rounds = 0;
        for (; System.nanoTime() < end; rounds++) {
            ExecutorService thread = Executors.newSingleThreadExecutor();
            try {
                thread.submit(() -> {
                            job.run();
                            return null;
                        })
                        .get();
            } finally {
                thread.shutdown();
            }
        }
        return rounds;
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        ThreadLocalRandom.current().nextBytes(bytes);
        return bytes;
    }

    private static void rocksDb() throws Exception {
        for (int i = 0; i < 2000; i++) {
            db.put(random(2), random(100));
            db.get(random(2));
            try (RocksIterator rows = db.newIterator()) {
                rows.seek(random(2));
            }
        }
    }

    private static void sqlite() throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = connection.createStatement()) {
            statement.execute("create table t(x)");
            for (int i = 0; i < 2000; i++) {
                statement.execute("insert into t values (randomblob(200))");
            }
            statement.executeQuery("select x from t order by x").close();
        }
    }

    private static void zstd() throws Exception {
        for (int i = 0; i < 50; i++) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new ZstdOutputStream(packed)) {
                out.write(random(20_000));
            }
            try (InputStream in = new ZstdInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
                in.readAllBytes();
            }
        }
    }

    private static void hdf5() {
        long file = H5Fcreate(ProcessHandle.current().pid() + ".h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        long shape = H5Screate_simple(1, new long[] {100}, null);
        for (int i = 0; i < 200; i++) {
            long dataset = H5Dcreate(file, "d" + i, H5T_NATIVE_INT64, shape, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
            H5Dwrite_long(dataset, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, new long[100]);
            H5Dclose(dataset);
        }
        H5Sclose(shape);
        H5Fclose(file);
    }

    /** Nothing else holds this library, so each round loads and unloads it. */
    private static void jna() {
        try (NativeLibrary library = NativeLibrary.getInstance("libbz2.so.1")) {
            Function compress = library.getFunction("BZ2_bzBuffToBuffCompress");
            for (int i = 0; i < 20; i++) {
                compress.invokeInt(new Object[] {new Memory(2000), new int[] {2000}, random(1000), 1000, 1, 0, 0});
            }
        }
    }

    private static void collect() throws InterruptedException {
        System.gc();
        Thread.sleep(500);
    }
}
