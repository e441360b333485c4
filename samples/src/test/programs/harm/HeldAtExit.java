/** Ends while one daemon thread keeps the collector from running, and another waits for it. */
public class HeldAtExit {
    private static volatile Object garbage;

    static native void hold(byte[] array);

    static native boolean isInside();

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("HeldAtExit");
        Thread holder = new Thread(() -> {
            hold(new byte[8]);
        });
        Thread filler = new Thread(() -> {
            while (true) {
                garbage = new byte[1000];
            }
        });
        holder.setDaemon(true);
        filler.setDaemon(true);
        System.out.println("ending");
        isInside();
        holder.start();
        while (!isInside()) {
            Thread.sleep(1);
        }
        filler.start();
        for (Object seen = null; garbage == null || seen != garbage; Thread.sleep(200)) {
            seen = garbage;
        }
        System.exit(3);
    }
}
