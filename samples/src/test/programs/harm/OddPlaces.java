/** Correct native code that allocates on fibers and coroutines, in signal handlers and under the dynamic linker's lock. */
public class OddPlaces {
    static native int stackUsedOnAFiber();

    static native void runCoroutines();

    static native void mapInSignalHandlers();

    static native void workUnderTheLoadersLock(byte[] array);

    static native int flagsAndErrorAfterAllocating();

    public static void main(String[] args) {
        System.loadLibrary("OddPlaces");
        int used = stackUsedOnAFiber();
        if (args.length > 0) {
            System.out.println(used);
            return;
        }
        System.out.println("a fiber of 2 kB is enough: " + (used < 2048));
        workUnderTheLoadersLock(new byte[1]);
        runCoroutines();
        mapInSignalHandlers();
        System.out.println("flags and errno: " + flagsAndErrorAfterAllocating());
    }
}
