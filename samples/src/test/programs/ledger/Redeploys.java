import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Loads a library again and again, as a server does that redeploys an application. Only the last copy leaks. It prints the bytes of heap that each copy has left. */
public class Redeploys {
    private static final int COPIES = 600;

    /** The application and its library, whose ids each copy counts from 1. */
    public static class Store {
        private static long last;

        static long open() {
            return ++last;
        }

        static void read(long id) {}

        static void close(long id) {}

        public static void serve(boolean leaks) {
            long id = open();
            read(id);
            close(id);
            if (leaks) {
                open(); // leak
            }
        }
    }

    public static void main(String[] args) throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            path.add(new File(entry).toURI().toURL());
        }
        long early = 0;
        for (int copy = 1; copy <= COPIES; copy++) {
            try (URLClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), null)) {
                loader.loadClass("Redeploys$Store")
                        .getMethod("serve", boolean.class)
                        .invoke(null, copy == COPIES);
            }
            if (copy % 100 == 0 || copy == COPIES - 1) {
                System.gc();
            }
            early = copy == 200 ? heapInUse() : early;
        }
        System.gc();
        System.out.println((heapInUse() - early) / (COPIES - 200));
    }

    private static long heapInUse() {
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
