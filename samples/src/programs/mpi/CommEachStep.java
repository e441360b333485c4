import mpi.Intracomm;
import mpi.MPI;

/** Makes a communicator of the even ranks on every step. With the argument "fixed" it frees each one. */
public class CommEachStep {
    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int colour = MPI.COMM_WORLD.getRank() % 2 == 0 ? 0 : MPI.UNDEFINED;
        for (int step = 0; step < 37; step++) {
            Intracomm even = MPI.COMM_WORLD.split(colour, 0); // leak
            if (!even.isNull()) {
                even.barrier();
                if (args.length > 0) {
                    even.free();
                }
            }
        }
        MPI.Finalize();
    }
}
