package example;

import com.datastax.driver.core.Cluster;
import com.datastax.driver.core.PreparedStatement;
import com.datastax.driver.core.Row;
import com.datastax.driver.core.Session;
import com.datastax.driver.core.SocketOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Random;

/** Writes about 20 rows of 4 kB a second, so that memtables fill and are flushed. It reads rows of any age back. */
public final class RowClient {
    private static final int ROWS_PER_REQUEST = 5;

    private RowClient() {}

    public static void main(String[] args) throws InterruptedException {
        try (Cluster cluster = Cluster.builder()
                        .addContactPoint("127.0.0.1")
                        .withPort(Integer.parseInt(args[0]))
                        .withSocketOptions(new SocketOptions()
                                .setConnectTimeoutMillis(60_000)
                                .setReadTimeoutMillis(60_000))
                        .withoutMetrics()
                        .build();
                Session session = cluster.connect()) {
            session.execute("create keyspace shop"
                    + " with replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
            session.execute("create table shop.items (id bigint primary key, contents blob)");
            PreparedStatement write = session.prepare("insert into shop.items (id, contents) values (?, ?)");
            PreparedStatement read = session.prepare("select contents from shop.items where id = ?");
            Random random = new Random(1);
            Requests.repeat(Duration.ofMillis(250), number -> {
                long end = (number + 1) * ROWS_PER_REQUEST;
                for (long id = number * ROWS_PER_REQUEST; id < end; id++) {
                    session.execute(write.bind(id, contents(id)));
                }
                long id = random.nextLong(end);
                Row row = session.execute(read.bind(id)).one();
                if (row == null || !row.getBytes(0).equals(contents(id))) {
                    throw new IllegalStateException("row " + id + " is not what was written");
                }
            });
        }
    }

    private static ByteBuffer contents(long id) {
        byte[] bytes = new byte[4096];
        new Random(id).nextBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }
}
