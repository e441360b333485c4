/** Doubles an array's elements in native code, some times over. A second argument, "fixed", mends the release. */
public class Commit {
    static native void twice(int[] values);

    static native void twiceFixed(int[] values);

    public static void main(String[] args) {
        System.loadLibrary("Commit");
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            int[] values = {1, 2, 3};
            if (args.length > 1) {
                twiceFixed(values);
            } else {
                twice(values); // leak
            }
            sum += values[2];
        }
        System.out.println("sum " + sum);
    }
}
