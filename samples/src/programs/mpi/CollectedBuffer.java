import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/**
 * Rank 0 posts receives and keeps neither the requests nor their buffers, so the messages land in freed memory. With
 * the argument "fixed" it keeps the requests and waits for them. Run it on two ranks.
 */
public class CollectedBuffer {
    private static final int BYTES = 4 << 20;
    private static final int MESSAGES = 9;

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        List<Request> kept = new ArrayList<>();
        for (int tag = 0; tag < MESSAGES && world.getRank() == 0; tag++) {
            if (args.length > 0) {
                kept.add(world.iRecv(MPI.newByteBuffer(BYTES), BYTES, MPI.BYTE, 1, tag));
            } else {
                world.iRecv(MPI.newByteBuffer(BYTES), BYTES, MPI.BYTE, 1, tag); // dropped
            }
        }
        System.gc();
        world.barrier();
        ByteBuffer message = MPI.newByteBuffer(BYTES);
        for (int tag = 0; tag < MESSAGES && world.getRank() == 1; tag++) {
            world.send(message, BYTES, MPI.BYTE, 0, tag);
        }
        Request.waitAll(kept.toArray(Request[]::new));
        world.barrier();
        MPI.Finalize();
        System.out.println("finished");
    }
}
