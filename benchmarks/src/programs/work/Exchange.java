import java.nio.ByteBuffer;
import mpi.MPI;
import mpi.Request;

/** A rank sends itself 8 KiB: two posts and one wait. */
public class Exchange {
    private static final int BYTES = 8192;

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        ByteBuffer in = MPI.newByteBuffer(BYTES);
        ByteBuffer out = MPI.newByteBuffer(BYTES);
        Loop.measure(() -> Request.waitAll(new Request[] {
            MPI.COMM_WORLD.iRecv(in, BYTES, MPI.BYTE, 0, 0), MPI.COMM_WORLD.iSend(out, BYTES, MPI.BYTE, 0, 0)
        }));
        MPI.Finalize();
    }
}
