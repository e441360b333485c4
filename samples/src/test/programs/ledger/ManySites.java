import java.util.zip.Inflater;

/** Takes and gives back a handle and a JNI reference under 4,096 different stacks, as a suite's tests do, and only then leaks. */
public class ManySites {
    static native void refer(boolean leaks);

    private static void branch(int turns) {
        if (turns == 0) {
            new Inflater().end();
            refer(false);
        } else {
            branch(turns - 1);
            branch(turns - 1);
        }
    }

    private static Inflater kept;

    public static void main(String[] args) {
        System.loadLibrary("ManySites");
        branch(12);
        kept = new Inflater(); // leak
        for (int i = 0; i < 123; i++) {
            refer(true); // references
        }
    }
}
