import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import jdk.jfr.Recording;

/** Runs a library that uses the API under a loader of its own, with and without a recording, and sees whether that goes. */
public class Undeployed {
    public static void main(String[] args) throws Exception {
        System.out.println("never recorded: " + goes(deploy(false)));
        try (Recording recording = new Recording()) {
            recording.start();
            System.out.println("still recording: " + goes(deploy(true)));
        }
    }

    private static WeakReference<ClassLoader> deploy(boolean close) throws Exception {
        String jar = System.getProperty("java.class.path").split(File.pathSeparator)[1];
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {new File(jar).toURI().toURL()}, null) {
                    @Override
                    public void close() {
                        // A container closes it only after the library's last work.
                    }
                }) {
            Class<?> api = loader.loadClass("io.nativescope.api.HandleKind");
            Object kind =
                    api.getMethod("of", Class.class, String.class, String.class).invoke(null, api, "a.b", "b");
            api.getMethod("opened", long.class).invoke(kind, 1L);
            if (close) {
                api.getMethod("closed", long.class).invoke(kind, 1L);
            }
            return new WeakReference<>(loader);
        }
    }

    private static boolean goes(WeakReference<ClassLoader> loader) throws InterruptedException {
        for (int tries = 0; tries < 200 && !loader.refersTo(null); tries++) {
            System.gc();
            Thread.sleep(200);
        }
        return loader.refersTo(null);
    }
}
