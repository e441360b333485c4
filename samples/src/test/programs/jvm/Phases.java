import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Leaks on two lines, waits for a line of input, and then leaks on two others. */
public class Phases {
    private static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 40; i++) {
            KEPT.add(new Inflater()); // early
            KEPT.add(ByteBuffer.allocateDirect(1 << 20)); // early buffers
        }
        System.out.println("first phase over");
        System.in.read();
        for (int i = 0; i < 25; i++) {
            KEPT.add(new Deflater()); // late
            KEPT.add(ByteBuffer.allocateDirect(2 << 20)); // late buffers
        }
    }
}
