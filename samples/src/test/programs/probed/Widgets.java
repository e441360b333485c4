import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;

/** A team's own JNI library, with a handle of every sort that a probe can describe. */
public class Widgets {
    private static final List<Object> KEPT = new ArrayList<>();

    static native long make(int bytes);

    static native int free(long widget);

    /** Fills in an id, and returns 0, or fails with 1. */
    static int connect(String host, long[] id) {
        id[0] = host.hashCode();
        return host.isEmpty() ? 1 : 0;
    }

    static void disconnect(long id) {}

    static void adopt(long widget) {
        KEPT.add(widget);
    }

    static final class Box {
        private final long widget = make(8); // boxed

        Box(Cleaner cleaner) {
            long address = widget;
            if (cleaner != null) {
                cleaner.register(this, () -> free(address));
            }
        }
    }

    static final class Session {
        void end() {}
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("Widgets");
        Cleaner cleaner = Cleaner.create(Thread::new);
        for (int i = 0; i < 10; i++) {
            free(make(100));
            make(-1);
            adopt(make(100));
            make(1024); // plain
            connect("", new long[1]);
            connect("host" + i, new long[1]); // connected
            disconnect(("host" + (i | 1)).hashCode());
            new Box(cleaner);
            new Session().end();
            new Session(); // session
        }
        for (int i = 0; i < 3; i++) {
            new Box(null);
        }
        System.gc();
        Thread.sleep(300);
        KEPT.add(cleaner);
        System.out.println("finished");
    }
}
