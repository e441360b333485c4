import java.util.zip.Inflater;

/** Runs under a security manager that allows no writes, and gives this code no other permission. */
@SuppressWarnings("removal")
public class Sandboxed {
    public static void main(String[] args) throws Exception {
        if (Runtime.version().feature() < 24) {
            System.setSecurityManager(new SecurityManager() {
                @Override
                public void checkWrite(String file) {
                    throw new SecurityException("no writes");
                }

                @Override
                public void checkExit(int status) {
                    throw new SecurityException("no exit");
                }
            });
            try {
                Runtime.getRuntime().halt(9);
            } catch (SecurityException expected) {
                System.out.println(expected.getMessage());
            }
        }
        Thread other = new Thread(() -> new Inflater().end());
        other.start();
        other.join();
        Thread.sleep(2500);
        System.out.println("finished");
    }
}
