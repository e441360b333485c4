import java.nio.ByteBuffer;

/** A fault for each part of the C library, and values that the hooks must leave as they are. */
public class Portable {
    double value;

    static native void fill(byte[] array, int count);

    static native int first(int[] array);

    static native double lose(double value);

    static native int copy();

    native void store(double wanted);

    static native int borrow();

    native double stray(ByteBuffer buffer, int a, int b, int c, int d, int e, int f, double g, float h);

    /** On arm64 a return address is signed with the stack pointer, and at one depth in 128 the signature is all zeros. */
    private static int borrowAtEachDepth(int left) {
        return left == 0 ? 0 : borrow() + borrowAtEachDepth(left - 1);
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Portable");
        int wrong = borrowAtEachDepth(1000);
        // Enough calls for some to come from compiled code.
        for (int i = 0; i < 600; i++) {
            fill(new byte[16], 17); // overrun
            wrong += first(new int[] {i}) == i ? 0 : 1; // pin
            wrong += lose(i) == 2.0 * i ? 0 : 1; // block
            wrong += copy(); // text
        }
        // A thread's first use of thread-local data must not change the registers that hold arguments.
        for (int i = 0; i < 20; i++) {
            Portable holder = new Portable();
            Thread thread = new Thread(() -> holder.store(0.25));
            thread.start();
            thread.join();
            wrong += holder.value == 0.25 ? 0 : 1;
        }
        if (args.length > 0) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(9);
            wrong += new Portable().stray(buffer, 1, 2, 4, 8, 16, 32, 64, 128) == 255 ? 0 : 1; // stray
        }
        System.out.println(wrong + " wrong values");
    }
}
