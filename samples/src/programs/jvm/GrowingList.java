import java.util.LinkedList;
import java.util.List;

/** Keeps a little of all that it allocates, until the heap is gone. */
public class GrowingList {
    private static final List<byte[]> KEPT = new LinkedList<>();
    private static volatile Object garbage;

    public static void main(String[] args) {
        while (true) {
            for (int i = 0; i < 10; i++) {
                garbage = new long[128]; // garbage
            }
            KEPT.add(new byte[1024]); // kept
        }
    }
}
