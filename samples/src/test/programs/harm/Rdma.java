/** Open MPI and UCX must hear of each block that free unmaps, or a network card would go on using its pages. */
public class Rdma {
    static native void listenThroughOpenMpi();

    static native void listenThroughUcx();

    static native int heardAfterAFree();

    public static void main(String[] args) {
        System.loadLibrary("Rdma");
        if (args[0].equals("ucx")) {
            listenThroughUcx();
        } else {
            listenThroughOpenMpi();
        }
        for (int frees = 1; frees <= 7; frees++) {
            if (heardAfterAFree() != frees) {
                throw new IllegalStateException("free " + frees + " was not heard of");
            }
        }
    }
}
