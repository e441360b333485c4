/** Dies of SIGABRT, through a library's own handler or on a small alternate stack beside threads that allocate. */
public class Aborts {
    static native void restoreAndChain();

    static native void abortInATightSpot();

    public static void main(String[] args) {
        System.loadLibrary("Aborts");
        if (args[0].equals("chained")) {
            restoreAndChain();
        } else {
            abortInATightSpot(); // abort
        }
        System.out.println("survived");
    }
}
