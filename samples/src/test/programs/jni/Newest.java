/** Calls, in a critical section, the JNI functions that JDK 17 does not have. */
public class Newest {
    static native long measure(int[] array, Object object, boolean isThread);

    public static void main(String[] args) {
        System.loadLibrary("Newest");
        long virtual = measure(new int[1], Thread.currentThread(), true);
        System.out.println(virtual + measure(new int[1], "hello", false));
    }
}
