import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Inflater;

/** A server that is out of file descriptors for a while, takes each one that comes free, and then recovers. */
public class NoDescriptors {
    public static void main(String[] args) throws Exception {
        List<InputStream> connections = new ArrayList<>();
        long refusals = 0;
        while (refusals < 3000) {
            try {
                connections.add(new FileInputStream("/dev/null"));
            } catch (IOException tooMany) {
                refusals++;
                Thread.sleep(1);
            }
        }
        for (InputStream connection : connections) {
            connection.close();
        }
        new Inflater().end();
        System.out.println("recovered");
    }
}
