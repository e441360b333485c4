import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Correct uses of JNI that look like faults, or that a careless guard would break. It prints what it sees. */
public class Correct {
    static native void everyType(boolean[] z, byte[] b, char[] c, short[] s, int[] i, long[] j, float[] f, double[] d);

    static native void twoEmpties(int[] ints, byte[] bytes);

    static native void commitThenAbort(int[] array);

    static native void criticalAbort(int[] array);

    static native void outOfOrder(int[] first, int[] second, String text);

    static native void fillEvery(int[] array, int first, int step);

    static native int strings(String text);

    static native void throwWhileHolding(int[] array, String text);

    static native void take(int[] array);

    static native void giveBack();

    static native int fromAttachedThread(int[] array);

    static native void cache(int count);

    static native void block(byte[] array);

    static {
        System.loadLibrary("Correct");
        cache(300);
    }

    public static void main(String[] args) throws Exception {
        for (int length : new int[] {0, 2}) {
            Object[] all = {
                new boolean[length], new byte[length], new char[length], new short[length],
                new int[length], new long[length], new float[length], new double[length]
            };
            everyType(
                    (boolean[]) all[0],
                    (byte[]) all[1],
                    (char[]) all[2],
                    (short[]) all[3],
                    (int[]) all[4],
                    (long[]) all[5],
                    (float[]) all[6],
                    (double[]) all[7]);
            System.out.println(Arrays.deepToString(all));
        }
        int[] a = new int[4];
        int[] b = new int[4];
        twoEmpties(new int[0], new byte[0]);
        commitThenAbort(a);
        criticalAbort(b);
        show(a, b);
        outOfOrder(a, b, "é€");
        outOfOrder(a, a, "plain");
        outOfOrder(new int[0], new int[0], "");
        show(a, b);
        System.out.println(strings("naïve €") + " " + strings(""));
        try {
            throwWhileHolding(a, "thrown");
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
        take(b);
        run(Executors.newSingleThreadExecutor(), Correct::giveBack, 1);
        System.out.println(fromAttachedThread(b));
        show(a, b);
        cache(5);
        threads();
    }

    private static void threads() throws Exception {
        int[] shared = new int[1000];
        Thread odd = new Thread(() -> fillEvery(shared, 1, 2));
        odd.start();
        fillEvery(shared, 0, 2);
        odd.join();
        // The JVM's own checker loses one thread's writes.
        System.err.println("shared " + Arrays.stream(shared).sum());

        ExecutorService pool = Runtime.version().feature() < 21
                ? Executors.newFixedThreadPool(4)
                : (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null);
        run(pool, () -> outOfOrder(new int[3], new int[3], "v" + strings("virtual")), 500);

        Thread reader = new Thread(() -> block(new byte[8]));
        reader.setDaemon(true);
        reader.start();
        Thread.sleep(100);
    }

    private static void run(ExecutorService pool, Runnable task, int times) throws Exception {
        for (var done : pool.invokeAll(java.util.Collections.nCopies(times, Executors.callable(task)))) {
            done.get();
        }
        pool.shutdown();
    }

    private static void show(int[] a, int[] b) {
        System.out.println(Arrays.toString(a) + Arrays.toString(b));
    }
}
