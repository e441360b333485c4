import java.util.ArrayList;
import java.util.List;

/** Leaks ids, which cost it no heap, and then fills most of the heap with data. */
public class TightHeap {
    private static long next = 1;

    static long open() {
        return next++;
    }

    static void close(long id) {}

    public static void main(String[] args) {
        for (int i = 0; i < 1_000_000; i++) {
            open(); // leak
        }
        List<byte[]> data = new ArrayList<>();
        while (data.size() < 48 * 64) {
            data.add(new byte[16 << 10]);
        }
        System.out.println(data.size());
    }
}
