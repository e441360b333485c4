import java.nio.ByteBuffer;

/** Dies in the way that its argument names. */
public class Crashing {
    static ByteBuffer kept;

    static native int read(long address);

    static native long allocate(int bytes);

    static native int free(long address);

    static native long addressOf(ByteBuffer buffer);

    static native int corrupt();

    static native int setAbortAction(long address);

    public static void main(String[] args) {
        System.loadLibrary("Crashing");
        switch (args[0]) {
            case "segfault" -> {
                long good = allocate(4);
                read(good);
                read(16); // segfault
            }
            case "corrupt" -> corrupt(); // corrupt
            case "agent" -> setAbortAction(16); // agent
            case "twice" -> {
                long block = allocate(1000); // allocated
                free(block); // freed
                free(block); // freed again
            }
            case "buffer" -> {
                kept = ByteBuffer.allocateDirect(4096); // buffer
                free(addressOf(kept)); // freed by hand
            }
            default -> {
                for (int i = 0; i < 3000; i++) {
                    free(allocate(i % 3 * 20));
                    ByteBuffer.allocateDirect(20);
                }
                System.gc();
            }
        }
    }
}
