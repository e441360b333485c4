import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Sends from the buffers of each sort of arena, after it has forgotten some requests. */
public class ArenaMessages {
    private static final ByteBuffer INBOX = ByteBuffer.allocateDirect(64);

    public static void main(String[] args) throws Exception {
        MPI.InitThread(args, MPI.THREAD_SERIALIZED);
        for (int tag = 10; tag < 33; tag++) {
            MPI.COMM_WORLD.iRecv(INBOX.slice(tag, 1), 1, MPI.BYTE, 0, tag).cancel(); // forgotten
        }
        try (Arena shared = Arena.ofShared();
                Arena confined = Arena.ofConfined()) {
            for (Arena arena : List.of(shared, confined, Arena.ofAuto(), Arena.global())) {
                Request request = send(arena);
                Thread other = new Thread(() -> complete(request));
                other.start();
                other.join();
            }
        }
        Request delivered;
        try (Arena arena = Arena.ofShared()) {
            delivered = send(arena);
        }
        delivered.waitFor();
        MPI.Finalize();
    }

    private static Request send(Arena arena) throws MPIException {
        Request request = MPI.COMM_WORLD.iSend(arena.allocate(8).asByteBuffer(), 8, MPI.BYTE, 0, 1);
        MPI.COMM_WORLD.recv(new byte[8], 8, MPI.BYTE, 0, 1);
        return request;
    }

    private static void complete(Request request) {
        try {
            request.waitFor();
        } catch (MPIException e) {
            throw new IllegalStateException(e);
        }
    }
}
