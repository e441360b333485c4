import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Loads HDF5's binding again and again, as a server does that redeploys an application. */
public class Redeploys {
    public static void main(String[] args) throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            path.add(new File(entry).toURI().toURL());
        }
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            try (URLClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), null)) {
                Class.forName("hdf.hdf5lib.H5", false, loader);
            }
        }
    }
}
