import java.util.zip.Deflater;

/** Correct: each of its critical sections takes well under a millisecond. It ends once a few have been held up. */
public class Brief {
    /** Returns for how many milliseconds the array was held. */
    static native long sum(int[] array, int sleepMicros);

    static native void holdString(String text, int millis);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Brief");
        holdString("The JVM copies a Latin-1 string", 150);
        Deflater deflater = new Deflater();
        byte[] bytes = new byte[8192];
        int[] array = new int[50_000];
        System.out.println("working");
        for (int round = 0, heldUp = 0; heldUp < 6; round++) {
            heldUp += sum(array, round % 2 * 50) > 150 ? 1 : 0;
            if (round % 4 == 0) {
                deflater.reset();
                deflater.setInput(bytes);
                deflater.finish();
                deflater.deflate(new byte[8192]);
            }
        }
        deflater.end();
    }
}
