import java.util.Arrays;

/** Releases through references that are no longer valid. That is wrong, and HotSpot with the serial collector survives it. */
public class Stale {
    private static volatile Object garbage;

    static native void keepChars(String text, int way);

    static native void dropChars();

    static native void writeThroughPoppedFrame(int[] array);

    static native void keepReference(Object object);

    static native void endLongSectionWithKept(int[] array);

    public static void main(String[] args) {
        System.loadLibrary("Stale");
        int[] array = new int[2];
        for (int round = 0; round < 9; round++) {
            keepChars("text" + round, round % 3);
            overwriteTheHeap();
            dropChars(); // chars
            keepReference(new int[1]);
            overwriteTheHeap();
            endLongSectionWithKept(array); // critical
        }
        writeThroughPoppedFrame(array); // elements
        System.out.println(Arrays.toString(array));
    }

    private static void overwriteTheHeap() {
        for (int i = 0; i < 3000; i++) {
            byte[] filler = new byte[10_000];
            Arrays.fill(filler, (byte) 0x42);
            garbage = filler;
        }
    }
}
