import java.lang.ref.Cleaner;

/** Drops objects whose cleaners free their memory. Only one of the two classes could have been closed. */
public class Cleaned {
    static final Cleaner CLEANER = Cleaner.create();

    static final class Native {
        static native long allocate(int bytes);

        static native void free(long address);
    }

    record Free(long address) implements Runnable {
        @Override
        public void run() {
            Native.free(address);
        }
    }

    static final class Image {
        final Cleaner.Cleanable cleanable = CLEANER.register(this, new Free(Native.allocate(1 << 20))); // image

        void close() {
            cleanable.clean();
        }
    }

    static final class Managed {
        final Cleaner.Cleanable cleanable = CLEANER.register(this, new Free(Native.allocate(1 << 20)));
    }

    public static void main(String[] args) {
        System.loadLibrary("Cleaned");
        for (int i = 0; i < 41; i++) {
            if (args[0].equals("drop")) {
                new Image();
            } else {
                new Image().close();
            }
            new Managed();
        }
    }
}
