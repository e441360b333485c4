import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;
import javax.management.ObjectName;

/** Leaks that something still refers to, and some that nothing does. */
public class Held {
    /** Its fields come before all others in the JVM's count. */
    interface Constants {
        Object FIRST = new Object();
        Object SECOND = new Object();
    }

    static class Base implements Constants {
        long number;
        Object codec;
    }

    static class Session extends Base implements Cloneable {
        String password = "hunter" + 2;

        Session(Object codec) {
            this.codec = codec;
        }
    }

    static class Sessions {
        static final Map<String, Session> ACTIVE = new HashMap<>();
        static final List<Object> QUEUE = new LinkedList<>();
        static final List<Object> WEAK = new ArrayList<>();
    }

    static class Remembered extends WeakReference<Object> implements Constants {
        Remembered(Object object) {
            super(object);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "exit" -> leak();
            case "ask" -> {
                leak();
                Object lines = ManagementFactory.getPlatformMBeanServer()
                        .invoke(new ObjectName("io.nativescope:type=Handles"), "findHolders", null, null);
                System.out.println(String.join("\n", (String[]) lines));
            }
            case "direct" -> {
                while (true) {
                    Sessions.QUEUE.add(ByteBuffer.allocateDirect(100_000).slice()); // buffers
                }
            }
            default -> {
                System.out.println("serving");
                for (int i = 0; i < 20_000; i++, Thread.sleep(10)) {
                    Sessions.ACTIVE.put("user" + i, new Session(new java.util.zip.Inflater())); // growing
                }
            }
        }
    }

    private static void leak() throws InterruptedException {
        for (int i = 0; i < 41; i++) {
            Sessions.ACTIVE.put("alice" + i, new Session(new Deflater())); // in a map
        }
        for (int i = 0; i < 300; i++) {
            Sessions.QUEUE.add(new Session(new java.util.zip.Inflater())); // in a list
        }
        CountDownLatch made = new CountDownLatch(1);
        Thread worker = new Thread(() -> work(made));
        worker.setDaemon(true);
        worker.start();
        made.await();
        for (int i = 0; i < 19; i++) {
            Sessions.WEAK.add(new Remembered(new Deflater())); // weakly
        }
    }

    private static void work(CountDownLatch made) {
        List<Deflater> own = new ArrayList<>();
        for (int i = 0; i < 17; i++) {
            own.add(new Deflater()); // in a variable
        }
        made.countDown();
        while (!own.isEmpty()) {
            LockSupport.park();
        }
    }
}
