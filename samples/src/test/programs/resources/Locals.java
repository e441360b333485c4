/** Makes local references in the way that its argument names. */
public class Locals {
    static volatile int calls;

    /** {@code how} is one of the constants in the C file. */
    static native void loop(int count, int bytes, int how);

    static native Object[] fill(int count, int bytes);

    static native void onThreads(int threads, int count, boolean deletes, boolean detaches);

    static native void callBackForEver();

    static String next() throws InterruptedException {
        Thread.sleep(10);
        return "event";
    }

    public static void main(String[] args) {
        System.loadLibrary("Locals");
        switch (args[0]) {
            case "leak" -> {
                loop(20_011, 8, 0); // many
                loop(2003, 30_000, 0); // heavy
                loop(10_007, 8, 4); // frames
                fill(70_001, 8); // elements
            }
            case "correct" -> {
                for (int how = 1; how <= 3; how++) {
                    loop(50_000, 8, how);
                }
                for (int i = 0; i < 2000; i++) {
                    loop(100, 8, 0);
                }
                loop(2000, 8, 0);
                fill(20_000, 8);
                fill(2000, 30_000);
                onThreads(23, 3000, true, true);
            }
            case "attached" -> onThreads(1, 3001, false, true);
            case "undetached" -> onThreads(23, 1, true, false);
            case "fill heap" -> loop(100_000, 200_000, 0); // full
            default -> callBackForEver(); // for ever
        }
    }
}
