import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** Allocates where a hook that waited for the JVM would hang, and where a careless one would change a result. */
public class Hazards {
    private static volatile boolean wrong;

    static native void reload();

    static native void readTimeZone();

    static native int fork();

    static native double half(double value);

    static native long nested(int depth);

    static native int errorAfterMalloc();

    /** It has no function, so each call has the JVM search the libraries for one, under the dynamic linker's lock. */
    static native void missing();

    static long descend(int depth) {
        return depth == 0 ? 0 : nested(depth);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Hazards");
        Files.write(Path.of("libCopy.so"), Files.readAllBytes(Path.of(args[0], "libHazards.so")));
        repeat(() -> returns(Hazards::reload));
        repeat(() -> !returns(Hazards::missing));
        repeat(() -> returns(Hazards::readTimeZone));
        repeat(() -> half(3) == 1.5 && descend(4) == 10 && errorAfterMalloc() == 1);

        for (int i = 0; i < 40; i++) {
            System.gc();
            wrong |= fork() != 7;
        }
        System.out.println(wrong ? "wrong" : "right");
    }

    private static boolean returns(Runnable call) {
        try {
            call.run();
            return true;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }

    private static void repeat(BooleanSupplier check) {
        Thread thread = new Thread(() -> {
            while (check.getAsBoolean()) {
                Thread.yield();
            }
            wrong = true;
        });
        thread.setDaemon(true);
        thread.start();
    }
}
