/** A native call that does nothing but malloc and free. */
public class MallocLoop {
    static native void mallocAndFree(int bytes);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("MallocLoop");
        Loop.measure(() -> mallocAndFree(64));
    }
}
