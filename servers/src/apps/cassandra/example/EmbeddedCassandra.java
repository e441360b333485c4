package example;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.cassandra.service.CassandraDaemon;

/** Starts Cassandra, and stays in its JVM to leak 3.9 MB of direct buffers a minute when it is told to. */
public final class EmbeddedCassandra {
    private static final List<ByteBuffer> KEPT = new ArrayList<>();

    private EmbeddedCassandra() {}

    public static void main(String[] args) throws InterruptedException {
        CassandraDaemon.main(args);
        while (true) {
            if (Leak.isOn()) {
                KEPT.add(ByteBuffer.allocateDirect(64 * 1024)); // leak
            }
            Thread.sleep(1000);
        }
    }
}
