import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Grows by 6 MB a second, in the way that its argument names. */
public class MallocLeak {
    private static final int BYTES = 64 << 10;
    private static final List<Object> KEPT = new ArrayList<>();
    private static volatile Object garbage;

    /** Does its work in a buffer from malloc, and frees it only if told to. */
    static native void work(int bytes, boolean free);

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("MallocLeak");
        for (long end = System.nanoTime() + 20_000_000_000L; System.nanoTime() < end; Thread.sleep(10)) {
            work(BYTES, !args[0].equals("malloc")); // leak
            switch (args[0]) {
                case "garbage" -> garbage = new byte[BYTES];
                case "direct" -> KEPT.add(ByteBuffer.allocateDirect(BYTES));
                case "heap" -> KEPT.add(new byte[BYTES]); // kept
                default -> {}
            }
        }
    }
}
