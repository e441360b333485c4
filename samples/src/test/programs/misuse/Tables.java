/** A library of the user's own, whose handles are plain addresses. With no argument it is used correctly. */
public class Tables {
    static native long create(long parent);

    static native void free(long handle);

    static native int read(long handle, boolean slowly);

    static native boolean isBeingRead(long handle, boolean release);

    /** The probe names this close too, and it reads before it frees. */
    static void close(long handle) {
        read(handle, false);
        free(handle);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Tables");
        if (args.length == 0) {
            useCorrectly();
            return;
        }
        long table = create(0); // opened
        long cursor = create(table);
        free(table); // closed
        Refused.call(() -> read(table, false)); // used
        Refused.call(() -> read(cursor, false)); // outlived
        Refused.call(() -> free(table)); // freed again

        long shared = create(0);
        Thread reader = new Thread(() -> read(shared, true), "reader"); // reading
        reader.start();
        while (!isBeingRead(shared, false)) {
            Thread.sleep(1);
        }
        Refused.call(() -> free(shared)); // closed too soon
        isBeingRead(shared, true);
        reader.join();
        free(shared);
    }

    private static void useCorrectly() throws InterruptedException {
        for (int i = 0; i < 20_000; i++) {
            long handle = create(0);
            read(handle, false);
            if (i % 1000 == 0) {
                Thread other = new Thread(() -> read(handle, false));
                other.start();
                other.join();
            }
            if (i % 2 == 0) {
                free(handle);
            } else {
                close(handle);
            }
            isBeingRead(handle, false);
        }
    }
}
