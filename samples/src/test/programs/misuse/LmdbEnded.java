import java.io.File;
import java.nio.ByteBuffer;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.Txn;

/** Ends LMDB's transactions and environments in orders that lmdbjava lets through. */
@SuppressWarnings("deprecation")
public class LmdbEnded {
    public static void main(String[] args) throws Exception {
        Env<ByteBuffer> env = Env.create().open(new File("db"), EnvFlags.MDB_NOSUBDIR, EnvFlags.MDB_NOSYNC);
        try (Txn<ByteBuffer> read = env.txnRead()) { // reset
            read.reset();
        }
        Txn<ByteBuffer> parent = env.txnWrite();
        Txn<ByteBuffer> child = env.txn(parent);
        parent.commit();
        Txn<ByteBuffer> writer = env.txnWrite(); // writer
        if (args.length == 0) {
            env.close(); // closed
            return;
        }
        Refused.call(() -> child.close()); // child
        Refused.call(() -> env.close()); // refused
        writer.commit();
        env.close();
    }
}
