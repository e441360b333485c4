/** Its library aborts as the process exits, after the JVM has written its recording. */
public class LateAbort {
    static native void abortAtExit();

    public static void main(String[] args) {
        System.loadLibrary("LateAbort");
        abortAtExit();
    }
}
