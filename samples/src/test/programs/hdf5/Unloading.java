import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Leaks an id under a class loader of its own, drops the loader, and sees whether it goes. */
public class Unloading {
    public static void main(String[] args) throws Exception {
        WeakReference<ClassLoader> loader = use();
        for (int tries = 0; tries < 50 && !loader.refersTo(null); tries++) {
            System.gc();
            Thread.sleep(20);
        }
        System.out.println(loader.refersTo(null) ? "unloaded" : "kept");
        // HDF5 leaves a thread destructor behind when it is unloaded, so this thread must not end.
        System.exit(0);
    }

    private static WeakReference<ClassLoader> use() throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
            loader.loadClass("hdf.hdf5lib.H5").getMethod("H5Screate", int.class).invoke(null, 0);
            return new WeakReference<>(loader);
        }
    }
}
