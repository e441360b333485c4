import java.lang.ref.Reference;
import java.nio.IntBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/** Passes a number round a ring, and never waits for the sends. With the argument "fixed" it does. */
public class ForgottenWait {
    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int next = (world.getRank() + 1) % world.getSize();
        IntBuffer out = MPI.newIntBuffer(1);
        IntBuffer in = MPI.newIntBuffer(1);
        for (int step = 0; step < 101; step++) {
            Request send = world.iSend(out, 1, MPI.INT, next, 0); // forgotten
            world.iRecv(in, 1, MPI.INT, MPI.ANY_SOURCE, 0).waitFor();
            if (args.length > 0) {
                send.waitFor();
            }
        }
        MPI.Finalize();
        Reference.reachabilityFence(out);
    }
}
