import java.io.File;
import java.util.TimeZone;

/** Looks at what an agent might have changed: the allocator's addresses, the handler of SIGABRT and the time zone. */
public class Addresses {
    static native void save();

    static native void compare();

    static native void lose();

    static native boolean patchHearsOfAFree();

    static native boolean findsItsNeighbour();

    static native void surviveAnAbortSignal();

    /** With an argument, it leaks until a file of that name is there. */
    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Addresses");
        save();
        System.out.println("serving");
        while (args.length > 0 && !new File(args[0]).exists()) {
            lose(); // leak
            Thread.sleep(10);
        }
        compare();
        System.out.println("the patch hears: " + patchHearsOfAFree());
        System.out.println("the library is found: " + findsItsNeighbour());
        surviveAnAbortSignal();

        // By then JFR has begun another chunk.
        Thread.sleep(2000);
        System.out.println(
                "the zone is unset: " + System.getProperty("user.timezone", "").isEmpty());
        System.setProperty("user.timezone", "Asia/Kathmandu");
        System.out.println(TimeZone.getDefault().getID());
    }
}
