import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Loses blocks in each way that C has, and keeps others wherever a pointer can be. */
public class Losses {
    private static final int ROUNDS = 200;
    private static final List<Object> KEPT = new ArrayList<>();

    record Owner(long address) {}

    static native void plain();

    static native void grown();

    static native void aligned();

    static native void printed();

    static native void chain();

    static native void seldom();

    static native void partlyUnmapped();

    static native void remapped();

    static native void freedThroughAPointer();

    static native void keptInAVariable();

    static native void keptByTheThread();

    static native void inNativeThread();

    static native long create();

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Losses"); // start
        ByteBuffer direct = ByteBuffer.allocateDirect(8 * ROUNDS).order(ByteOrder.nativeOrder());
        long[] insides = new long[ROUNDS];
        KEPT.addAll(List.of(direct, insides));

        for (int i = 0; i < ROUNDS; i++) {
            plain(); // plain
            grown(); // grown
            aligned(); // aligned
            printed(); // printed
            chain(); // chain
            partlyUnmapped(); // mapping
            new Owner(create()).address(); // dropped

            remapped();
            freedThroughAPointer();
            keptInAVariable();
            keptByTheThread();
            KEPT.add(new Owner(create()));
            direct.putLong(create());
            insides[i] = create() + 16;
        }
        for (int i = 0; i < 3; i++) {
            seldom(); // seldom
        }
        inNativeThread();
        // Without a Java stack, only their age tells these blocks from what a library loses as it stops.
        Thread.sleep(2500);
        System.exit(0);
    }
}
