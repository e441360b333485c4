import mpi.MPI;

/** Rank 0 waits for a message that rank 1 is slow to send. */
public class SlowPeer {
    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        if (MPI.COMM_WORLD.getRank() == 0) {
            MPI.COMM_WORLD.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 1, 7).waitFor();
        } else {
            Thread.sleep(4500);
            MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 0, 7);
        }
        MPI.Finalize();
    }
}
