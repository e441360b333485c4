/** Native code makes and deletes local references with the cheapest calls that there are. */
public class MakeReferences {
    static native void copy(Object object);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("MakeReferences");
        Loop.measure(() -> copy(args));
    }
}
