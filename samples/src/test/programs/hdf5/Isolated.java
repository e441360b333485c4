import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Uses HDF5 through a loader that, like OSGi's, sees nothing of its parents but the JDK and slf4j. */
public class Isolated {
    public static void main(String[] args) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("io.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        }) {
            ((Runnable) loader.loadClass("Isolated$Leak").getConstructor().newInstance()).run();
        }
    }

    public static class Leak implements Runnable {
        @Override
        public void run() {
            hdf.hdf5lib.H5.H5Screate_simple(1, new long[] {1}, null); // leak
        }
    }
}
