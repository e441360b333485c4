/** Touches one byte of a large array in each call. With a guard for each, that would take over an hour. */
public class Peek {
    static native byte swap(byte[] array, int index);

    public static void main(String[] args) {
        System.loadLibrary("Peek");
        byte[] array = new byte[16 << 20];
        long sum = 0;
        for (int i = 0; i < 300_000; i++) {
            sum += swap(array, i / 2);
        }
        if (args.length > 0) {
            swap(array, array.length); // overrun
        }
        System.out.println(sum);
    }
}
