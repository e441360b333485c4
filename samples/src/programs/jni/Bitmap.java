/** Marks the non-zero bytes of an array in a bitmap. With the argument "fixed" it uses the mended native method. */
public class Bitmap {
    static native void mark(byte[] input, long[] bitmap);

    static native void markFixed(byte[] input, long[] bitmap);

    public static void main(String[] args) {
        System.loadLibrary("Bitmap");
        Object[] kept = new Object[600];
        for (int length = 1; length <= 300; length++) {
            byte[] input = new byte[length];
            input[length - 1] = 1;
            long[] bitmap = new long[(length + 63) / 64];
            kept[2 * length - 2] = bitmap;
            kept[2 * length - 1] = new int[] {length};
            if (args.length > 0) {
                markFixed(input, bitmap);
            } else {
                mark(input, bitmap); // overrun
            }
            if (bitmap[bitmap.length - 1] != 1L << length - 1) {
                throw new AssertionError("wrong bitmap for length " + length);
            }
        }
        System.gc();
        System.out.println("the heap is intact: " + ((int[]) kept[127])[0]);
    }
}
