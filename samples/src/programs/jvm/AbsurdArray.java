/** Believes a length that it has read. */
public class AbsurdArray {
    public static void main(String[] args) {
        System.out.println(read(Integer.parseInt(args[0])).length);
    }

    private static long[] read(int length) {
        return new long[length]; // absurd
    }
}
