/** Gets blocks from malloc that still hold a pointer from their last use, and never writes over it. */
public class Leftovers {
    static native void loseAndLeaveAPointer();

    static native void loseUnwritten();

    static native void keepUnwritten();

    static native boolean growingKeepsPointers();

    public static void main(String[] args) {
        System.loadLibrary("Leftovers");
        for (int i = 0; i < 200; i++) {
            loseAndLeaveAPointer(); // first
            loseUnwritten(); // unwritten
            loseAndLeaveAPointer(); // second
            keepUnwritten();
        }
        System.out.println(growingKeepsPointers());
    }
}
