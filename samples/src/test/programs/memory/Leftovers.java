/** Gets blocks from malloc that still hold a pointer from their last use, and never writes over it. */
public class Leftovers {
    static native void loseAndLeaveAPointer(int size);

    static native void loseUnwritten();

    static native void loseGrown();

    static native void keepUnwritten();

    static native boolean growingKeepsPointers();

    public static void main(String[] args) {
        System.loadLibrary("Leftovers");
        for (int i = 0; i < 200; i++) {
            loseAndLeaveAPointer(400); // first
            loseUnwritten(); // unwritten
            loseAndLeaveAPointer(400); // second
            keepUnwritten();
            loseAndLeaveAPointer(24); // third
            loseGrown(); // grown
        }
        System.out.println(growingKeepsPointers());
    }
}
