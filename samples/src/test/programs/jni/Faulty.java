import java.lang.reflect.Array;

/** Faulty uses of JNI, each named by an argument. */
public class Faulty {
    private static volatile Object garbage;

    static native void leakElements(Object array, int type);

    static native void leakChars(String text);

    static native void leakReferences(Object object);

    static native void leakFromAttachedThread(int[] array);

    static native void writeAt(int[] array, int index, boolean critical);

    static native void releaseOther(int[] array, int[] other);

    static native void releaseMoved(int[] array);

    static native void releaseAsCritical(int[] array);

    static native void callInside(int[] array);

    static native void hold(double[] array, int millis);

    static native void begin(int[] array);

    static native void end(int[] array);

    static native void crash();

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Faulty");
        for (String scene : args) {
            Faulty.class.getDeclaredMethod(scene).invoke(null);
        }
    }

    static void leaks() {
        Class<?>[] types = {
            boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class
        };
        for (int round = 0; round < 123; round++) {
            for (int type = 0; type < types.length; type++) {
                leakElements(Array.newInstance(types[type], 3), type); // elements
            }
            leakChars("text"); // chars
            leakReferences(new Object()); // references
        }
        leakFromAttachedThread(new int[1]);
    }

    static void overruns() {
        writeAt(new int[5], 7, false); // after
        writeAt(new int[5], -1, true); // before
        writeAt(new int[0], 0, true); // empty
    }

    /** malloc rounds this array's copy up, so the write does no harm even without a guard. */
    static void slackOverrun() {
        writeAt(new int[1], 1, false);
    }

    static void mismatches() {
        int[] array = new int[2];
        releaseOther(array, new int[2]); // other
        releaseMoved(array); // moved
        releaseAsCritical(array); // sort
        System.out.println(array[0] + " " + array[1]);
    }

    static void calls() {
        for (int round = 0; round < 17; round++) {
            callInside(new int[1]); // call
        }
    }

    static void sections() {
        for (int round = 0; round < 1000; round++) {
            hold(new double[1], 0);
        }
        hold(new double[10], 30); // brief
        hold(new double[1000], 200); // long
    }

    static void neverReleased() throws InterruptedException {
        int[] array = new int[1];
        begin(array);
        end(array);
        Thread thread = new Thread(() -> {
            begin(array); // held
        });
        thread.start();
        thread.join();
    }

    static void otherThread() throws InterruptedException {
        int[] array = new int[1];
        begin(array);
        Thread thread = new Thread(() -> {
            end(array); // elsewhere
        });
        thread.start();
        thread.join();
    }

    static void heldForEver() throws InterruptedException {
        new Thread(() -> {
                    hold(new double[1], 100_000); // stuck
                })
                .start();
        Thread.sleep(4000);
        System.out.println("waited");
    }

    static void heapBlocked() throws InterruptedException {
        new Thread(() -> hold(new double[1], 100_000)).start();
        Thread.sleep(100);
        while (true) {
            garbage = new byte[64];
        }
    }

    static void segfault() {
        crash();
    }
}
