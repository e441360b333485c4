import java.io.File;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.lmdbjava.Cursor;
import org.lmdbjava.Dbi;
import org.lmdbjava.DbiFlags;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.Txn;

/** Makes random calls on LMDB, and checks now and then that the ledger agrees with its table of readers. */
@SuppressWarnings("deprecation")
public class RandomLmdb {
    private static final int SLOTS = 400;
    private static final ByteBuffer KEY = ByteBuffer.allocateDirect(4);
    private static final Env<ByteBuffer> ENV = Env.create()
            .setMapSize(1 << 26)
            .setMaxDbs(1)
            .setMaxReaders(SLOTS)
            .open(new File("db"), EnvFlags.MDB_NOSUBDIR, EnvFlags.MDB_NOTLS, EnvFlags.MDB_NOSYNC);
    private static final Dbi<ByteBuffer> TABLE = ENV.openDbi("table", DbiFlags.MDB_CREATE);
    private static final List<Txn<ByteBuffer>> READY = new ArrayList<>();
    private static final List<Txn<ByteBuffer>> RESET = new ArrayList<>();

    /** LMDB leaves a reader's cursors to the program, and has no count of them. */
    private static final List<Cursor<ByteBuffer>> CURSORS = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        Random random = new Random(Long.parseLong(args[0]));
        for (int round = 0; round < 6; round++) {
            for (int step = 0; step < 200; step++) {
                step(random);
            }
            Counts.compare(
                    "lmdb.", Map.of("lmdb.environment", 1L, "lmdb.transaction", takenSlots(), "lmdb.cursor", (long)
                            CURSORS.size()));
        }
    }

    private static void step(Random random) {
        int choice = random.nextInt(12);
        if (choice < 3 || READY.isEmpty()) {
            READY.add(ENV.txnRead());
        } else if (choice == 3) {
            write(ENV.txnWrite(), random);
        } else if (choice == 4) {
            CURSORS.add(TABLE.openCursor(READY.get(0)));
        } else if (choice == 5 && !CURSORS.isEmpty()) {
            take(CURSORS, random).close();
        } else if (choice < 8) {
            RESET.add(take(READY, random));
            RESET.get(RESET.size() - 1).reset();
        } else if (choice == 8 && !RESET.isEmpty()) {
            READY.add(take(RESET, random));
            READY.get(READY.size() - 1).renew();
        } else if (choice == 9 && !RESET.isEmpty()) {
            take(RESET, random).close();
        } else {
            end(take(READY, random), random);
        }
    }

    /** It leaves some cursors and nested transactions for LMDB to end. */
    private static void write(Txn<ByteBuffer> writer, Random random) {
        Cursor<ByteBuffer> cursor = TABLE.openCursor(writer);
        cursor.put(KEY.putInt(0, random.nextInt(100)), KEY);
        if (random.nextBoolean()) {
            cursor.close();
        }
        switch (random.nextInt(3)) {
            case 0 -> write(ENV.txn(writer), random);
            case 1 -> TABLE.openCursor(ENV.txn(writer));
            default -> TABLE.put(writer, KEY, KEY);
        }
        end(writer, random);
    }

    private static void end(Txn<ByteBuffer> txn, Random random) {
        switch (random.nextInt(3)) {
            case 0 -> txn.commit();
            case 1 -> txn.abort();
            default -> txn.close();
        }
        if (random.nextBoolean()) {
            txn.close();
        }
    }

    /** The number that LMDB tells is the most that were ever taken, so this tries how many are free. */
    private static long takenSlots() {
        List<Txn<ByteBuffer>> readers = new ArrayList<>();
        try {
            while (true) {
                readers.add(ENV.txnRead());
            }
        } catch (Env.ReadersFullException full) {
            readers.forEach(Txn::close);
            return SLOTS - readers.size();
        }
    }

    private static <T> T take(List<T> list, Random random) {
        return list.remove(random.nextInt(list.size()));
    }
}
