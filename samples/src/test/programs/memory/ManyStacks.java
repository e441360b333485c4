/** Allocates and frees under 65,536 different Java stacks, and only then leaks. */
public class ManyStacks {
    static native long allocate();

    static native void free(long block);

    private static void branch(int turns) {
        if (turns == 0) {
            free(allocate());
        } else {
            branch(turns - 1);
            branch(turns - 1);
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("ManyStacks");
        branch(16);
        for (int i = 0; i < 200; i++) {
            allocate(); // leak
        }
    }
}
