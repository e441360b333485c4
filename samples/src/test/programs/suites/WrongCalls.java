import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nativescope.junit.MisusesOnPurpose;
import io.nativescope.junit.NoNativeLeaks;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Calls on closed handles: in checked tests, in marked ones, and in tests that have not asked for the check. */
public class WrongCalls {
    static native boolean isCopied(int[] array);

    /** A library that survives a wrong call, so that a test can see whether the call was made. */
    static final class Files {
        private static final AtomicLong IDS = new AtomicLong();

        static long open() {
            return IDS.incrementAndGet();
        }

        static long read(long file) {
            return file;
        }

        static void close(long file) {}
    }

    static long closedFile() {
        long file = Files.open();
        Files.close(file);
        return file;
    }

    static void readsAClosedFile() {
        long file = closedFile();
        assertEquals(file, Files.read(file));
    }

    @NoNativeLeaks
    static class Checked {
        /** Discovery loads this field's class, so the agent must be there before it. */
        RocksDB database;

        long closedLater;

        @RegisterExtension
        final AfterEachCallback closer = test -> Files.close(closedLater);

        @Test
        void wouldCrash() throws RocksDBException {
            try (Options options = new Options().setCreateIfMissing(true)) {
                database = RocksDB.open(options, "database");
                RocksIterator iterator = database.newIterator();
                iterator.close();
                try {
                    iterator.seekToFirst();
                } finally {
                    database.close();
                }
            }
        }

        @Test
        void swallowsTheExceptionOnAWorker() {
            long file = closedFile();
            CompletableFuture.runAsync(() -> assertThrows(IllegalStateException.class, () -> Files.read(file)))
                    .join();
        }

        @Test
        void closesWhatAnExtensionCloses() {
            closedLater = closedFile();
        }

        @Test
        void getsGuardedArrays() {
            assertTrue(isCopied(new int[37]));
        }

        @Test
        @MisusesOnPurpose
        void isMarked() {
            readsAClosedFile();
            Files.close(closedFile());
            CompletableFuture.runAsync(WrongCalls::readsAClosedFile).join();
        }

        @Test
        @MisusesOnPurpose
        void isMarkedButLeaks() {
            readsAClosedFile();
            new Deflater().reset();
        }

        @Test
        @MisusesOnPurpose({"use-after-close files.file", "handle-leak"})
        void isMarkedForOtherFaults() {
            readsAClosedFile();
            new Deflater().reset();
            Files.close(closedFile());
        }

        @Test
        @MisusesOnPurpose("use-after-clos")
        void isMarkedWrongly() {
            readsAClosedFile();
        }

        @Test
        @NoNativeLeaks(suppressions = "accepted.txt")
        void isAcceptedInAFile() {
            readsAClosedFile();
        }
    }

    static class Unchecked {
        @Test
        void isLeftAlone() {
            readsAClosedFile();
            new Deflater().reset();
            System.out.println("copied " + isCopied(new int[37]));
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("WrongCalls");
        Launch.run(Map.of(), "WrongCalls$Unchecked", "WrongCalls$Checked");
        Launch.run(Map.of(), "WrongCalls$Unchecked");
    }
}
