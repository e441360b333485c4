import java.io.File;
import java.nio.ByteBuffer;
import mpi.MPI;
import mpi.Request;

/** Sends itself messages until there is a file named "go". It then drops a request and its buffer, and waits for ever for another. */
public class BusyRank {
    private static Request receive(ByteBuffer buffer, int tag) throws Exception {
        return MPI.COMM_WORLD.iRecv(buffer, 8, MPI.BYTE, 0, tag); // post
    }

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        ByteBuffer in = MPI.newByteBuffer(8);
        ByteBuffer out = MPI.newByteBuffer(8);
        while (!new File("go").exists()) {
            for (int i = 0; i < 1000; i++) {
                Request.waitAll(new Request[] {receive(in, 0), MPI.COMM_WORLD.iSend(out, 8, MPI.BYTE, 0, 0)});
            }
            Thread.sleep(1);
        }
        receive(MPI.newByteBuffer(8), 76);
        System.gc();
        receive(in, 77).waitFor();
    }
}
