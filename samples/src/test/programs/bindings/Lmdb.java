import java.io.File;
import java.nio.ByteBuffer;
import org.lmdbjava.Cursor;
import org.lmdbjava.CursorIterable;
import org.lmdbjava.Dbi;
import org.lmdbjava.DbiFlags;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.Txn;

/** Uses LMDB correctly and, with an argument, wrongly too. */
@SuppressWarnings("deprecation")
public class Lmdb {
    public static void main(String[] args) {
        ByteBuffer key = ByteBuffer.allocateDirect(4);
        File file = new File("db" + ProcessHandle.current().pid());
        try (Env<ByteBuffer> env = Env.create()
                .setMapSize(1 << 22)
                .setMaxDbs(1)
                .setMaxReaders(50)
                .open(file, EnvFlags.MDB_NOSUBDIR, EnvFlags.MDB_NOTLS, EnvFlags.MDB_NOSYNC)) {
            Dbi<ByteBuffer> db = env.openDbi("table", DbiFlags.MDB_CREATE);
            for (int i = 0; i < 17; i++) {
                db.put(key.putInt(0, i), key);
                try (Txn<ByteBuffer> write = env.txnWrite()) {
                    env.txn(write).abort();
                    try (Cursor<ByteBuffer> cursor = db.openCursor(write)) {
                        cursor.put(key, key);
                    }
                    write.commit();
                }
                try (Txn<ByteBuffer> read = env.txnRead();
                        CursorIterable<ByteBuffer> rows = db.iterate(read)) {
                    rows.forEach(row -> row.val().getInt(0));
                    read.reset();
                    read.renew();
                    if (args.length > 0) {
                        db.iterate(read).iterator().next(); // cursor
                        db.get(env.txnRead(), key); // reader
                    }
                }
            }
        }
    }
}
