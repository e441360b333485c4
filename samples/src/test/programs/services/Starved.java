/** A thread is inside a critical section as the JVM ends, but only because another has its core. */
public class Starved {
    static native void takeTheCore();

    static native void waitForTheCore(byte[] array);

    static native boolean isInside();

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Starved");
        for (Thread thread :
                new Thread[] {new Thread(Starved::takeTheCore), new Thread(() -> waitForTheCore(new byte[8]))}) {
            thread.setDaemon(true);
            thread.start();
        }
        while (!isInside()) {
            Thread.sleep(10);
        }
        Thread.sleep(2500);
    }
}
