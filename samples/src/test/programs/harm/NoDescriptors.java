import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Inflater;

/** A server that is out of file descriptors for a while, takes each one that comes free, and then recovers. With an argument it ends first. */
public class NoDescriptors {
    public static void main(String[] args) throws Exception {
        List<InputStream> connections = new ArrayList<>();
        // JFR has samples of old objects to write.
        List<byte[]> backlog = new ArrayList<>();
        while (backlog.size() < 300) {
            backlog.add(new byte[50_000]);
        }
        System.gc();
        long refusals = 0;
        while (refusals < 3000) {
            try {
                connections.add(new FileInputStream("/dev/null"));
            } catch (IOException tooMany) {
                refusals++;
                Thread.sleep(1);
            }
        }
        if (args.length > 0) {
            System.exit(0);
        }
        for (InputStream connection : connections) {
            connection.close();
        }
        new Inflater().end();
        System.out.println("recovered " + backlog.size());
    }
}
