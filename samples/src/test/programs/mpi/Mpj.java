import mpi.MPI;
import mpi.Request;
import xdev.smpdev.SMPDevProcess;

/** MPJ Express, on its one-process device. */
public class Mpj {
    public static void main(String[] args) throws Exception {
        Thread rank = new Thread(new SMPDevProcess("MPI0"), Mpj::exchange);
        rank.start();
        rank.join();
    }

    private static void exchange() {
        MPI.Init(new String[] {"0", "1", "smpdev"});
        int[] in = new int[1];
        Request receive = MPI.COMM_WORLD.Irecv(in, 0, 1, MPI.INT, 0, 0);
        MPI.COMM_WORLD.Isend(new int[] {77}, 0, 1, MPI.INT, 0, 0).Wait();
        receive.Wait();
        MPI.Finalize();
        System.out.println("received " + in[0]);
    }
}
