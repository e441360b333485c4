/** A native call that does nothing but enter and leave a critical section: the worst case for the hooks. */
public class EmptySection {
    static native void touch(byte[] array);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("EmptySection");
        byte[] array = new byte[64];
        Loop.measure(() -> touch(array));
    }
}
