import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtSession;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.File;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Map;
import org.lmdbjava.Cursor;
import org.lmdbjava.Dbi;
import org.lmdbjava.DbiFlags;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.Txn;

/** The calls on closed handles that five bindings let through, and some that they refuse themselves. */
@SuppressWarnings({"deprecation", "try"})
public class OthersClosed {
    /** y = Neg(x), for floats of any shape. */
    private static final byte[] MODEL = HexFormat.of()
            .parseHex("0807" + "3a26" + "0a0b0a017812017922034e6567" + "120167" + "5a090a017812040a020801"
                    + "62090a017912040a020801" + "4202100d");

    public static void main(String[] args) throws Exception {
        onnx();
        lmdb();
        ZstdOutputStream stream = new ZstdOutputStream(OutputStream.nullOutputStream());
        stream.close();
        Refused.call(() -> stream.setLevel(5)); // zstd
        jdbc("jdbc:sqlite::memory:");
        jdbc("jdbc:duckdb:");
    }

    private static void onnx() throws Exception {
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        try (OrtSession session = runtime.createSession(MODEL)) {
            OnnxTensor input = OnnxTensor.createTensor(runtime, FloatBuffer.allocate(10), new long[] {10});
            input.close();
            input.close();
            Refused.call(() -> session.run(Map.of("x", input))); // onnx
        }
    }

    private static void lmdb() throws Exception {
        Env<ByteBuffer> env =
                Env.create().setMaxDbs(1).open(new File("db"), EnvFlags.MDB_NOSUBDIR, EnvFlags.MDB_NOSYNC);
        Dbi<ByteBuffer> db = env.openDbi("table", DbiFlags.MDB_CREATE);
        Txn<ByteBuffer> read = env.txnRead();
        Cursor<ByteBuffer> cursor = db.openCursor(read);
        cursor.first();
        env.close();
        Refused.call(() -> cursor.first()); // lmdb
    }

    private static void jdbc(String url) throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        PreparedStatement query = connection.prepareStatement("select 1");
        query.executeQuery().close();
        query.close();
        query.close();
        connection.close();
        connection.close();
        try {
            query.executeQuery();
        } catch (SQLException expected) {
            System.out.println("the driver refused");
        }
    }
}
