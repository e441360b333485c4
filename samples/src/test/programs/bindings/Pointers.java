import com.sun.jna.Memory;
import com.sun.jna.ptr.LongByReference;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerScope;

/** Leaves JavaCPP's and JNA's memory to the collector, which is correct. With an argument it also keeps more and more. */
@SuppressWarnings({"try", "unchecked"})
public class Pointers {
    private static final int BYTES = 64 << 10;
    private static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws InterruptedException {
        for (int step = 0; step < 800; step++, Thread.sleep(10)) {
            try (PointerScope scope = new PointerScope()) {
                new IntPointer(1, 2, 3).position(1).get();
            }
            new BytePointer(BYTES).close();
            new BytePointer("left to the collector").getString();
            new Memory(BYTES).share(8).setLong(0, new LongByReference(1).getValue());
            if (args.length > 0) {
                KEPT.add(new BytePointer(BYTES).zero()); // pointer
                KEPT.add(new Memory(BYTES)); // memory
            }
            if (step % 100 == 99) {
                System.gc();
            }
        }
    }
}
