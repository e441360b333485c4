import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;

/** Leaks that a gate must not pass, and pointers that are easy to overlook. */
public class Verdicts {
    static final List<Object> KEPT = new ArrayList<>();

    static native void lose(int blocks, int bytes);

    static native long allocate(int bytes);

    static native void free(long block);

    static native void keepInEpoll();

    static native void keepByItsEnd();

    static native void reference(Object object);

    static native void exit();

    static class Image {
        static final Cleaner CLEANER = Cleaner.create();

        Image() {
            long pixels = allocate(100_000); // pixels
            CLEANER.register(this, () -> free(pixels));
        }
    }

    static void encode() {
        lose(1, 500); // encoded
        for (int i = 0; i < 10; i++) {
            reference(KEPT); // referenced
        }
    }

    /** Each call comes by another path. */
    static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
        }
        encode();
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Verdicts");
        switch (args[0]) {
            case "callers" -> descend(14);
            case "hidden" -> {
                for (int i = 0; i < 50; i++) {
                    keepInEpoll();
                    keepByItsEnd();
                }
            }
            case "many" -> {
                for (int i = 0; i < 200; i++) {
                    lose(1000, 40); // many
                }
            }
            case "kept", "dropped" -> {
                for (int i = 0; i < 240; i++, Thread.sleep(50)) {
                    Image image = new Image();
                    KEPT.add(args[0].equals("kept") ? image : null);
                }
            }
            default -> {
                for (int i = 0; i < 100; i++) {
                    lose(1, 500); // before the end
                }
                new java.util.zip.Inflater(); // left open
                if (args[0].equals("halt")) {
                    Runtime.getRuntime().halt(0);
                }
                Thread.sleep(2500);
                exit();
            }
        }
    }
}
