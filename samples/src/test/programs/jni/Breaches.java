/** Breaks JNI's rules in ways that HotSpot survives, or keeps them in ways that look alike. */
public class Breaches {
    static int total;

    int count;
    String[] names;

    static native void goOn();

    static native void readOn(int[] array);

    static native void lendEnv();

    static native void keepEnv();

    static native int useKeptEnv();

    static native void keepLocal();

    static native boolean useKept();

    static native int callOnKept();

    static native void deleteTwice(int sort);

    static native void useDeleted();

    static native void readAsLong(Breaches object);

    static native void readStaticAsFloat();

    static native void readBytes(Object array);

    static native void churnGlobals();

    static native void churnLocals();

    static native void keepTheRules(Breaches object, Object[] objects);

    static int answer() {
        return 21;
    }

    /** The local reference that this uses is one of the native call further out. */
    static boolean callBack() {
        return useKept();
    }

    private static void onAnotherThread(Runnable task) throws InterruptedException {
        Thread other = new Thread(task);
        other.start();
        other.join();
    }

    private static void breach(String name) throws InterruptedException {
        keepEnv();
        keepLocal();
        switch (name) {
            case "pending" -> goOn(); // pending
            case "lent" -> lendEnv(); // lent
            case "kept env" -> onAnotherThread(() -> useKeptEnv()); // kept env
            case "stale" -> useKept(); // stale
            case "local twice" -> deleteTwice(0); // local twice
            case "global twice" -> deleteTwice(1); // global twice
            case "weak twice" -> deleteTwice(2); // weak twice
            case "deleted" -> useDeleted(); // deleted
            case "field" -> readAsLong(new Breaches()); // field
            case "static field" -> readStaticAsFloat(); // static field
            case "array" -> readBytes(new int[1]); // array
            case "reads" -> readOn(new int[1]); // reads
            case "same size" -> readBytes(new boolean[1]); // same size
            case "unused class" -> total = callOnKept(); // unused class
            case "churn" -> {
                // In time JDK 17 gives the memory of the global references to the allocator.
                churnGlobals();
                for (int i = 0; i < 8; i++) {
                    System.gc();
                    Thread.sleep(200);
                }
                churnLocals();
            }
            default -> keepTheRules(new Breaches() {}, new String[3]);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Breaches");
        for (String name : args) {
            breach(name);
        }
        System.out.println(total);
    }
}
