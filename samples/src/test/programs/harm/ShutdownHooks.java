import java.io.File;
import java.util.zip.Inflater;
import jdk.jfr.Recording;

/** Has hooks that need JFR: one through a worker, and one that waits for the file of a recording that is dumped on exit. */
public class ShutdownHooks {
    public static void main(String[] args) throws Exception {
        Recording unused = new Recording();
        File dump = new File("own.jfr");
        Recording own = new Recording();
        own.setDestination(dump.toPath());
        own.setDumpOnExit(true);
        if (args.length > 0) {
            own.start();
        }
        Inflater inflater = new Inflater();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                Thread.sleep(500);
                Thread worker = new Thread(unused::close);
                worker.start();
                worker.join(15_000);
                for (int tries = 0; args.length > 0 && dump.length() == 0 && tries < 1500; tries++) {
                    Thread.sleep(10);
                }
                inflater.end();
                System.out.println("worker ended: " + !worker.isAlive() + ", dumped: " + (dump.length() > 0));
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }));
    }
}
