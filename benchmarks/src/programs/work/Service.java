import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPOutputStream;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;

/**
 * An HTTP server that answers with twenty gzipped rows of a RocksDB store, and a client that keeps it busy over loopback. It
 * prints the CPU time for each request or, with an argument, the 99.9th percentile of their times.
 */
public class Service {
    private static final int KEYS = 10_000;
    private static final int ROWS = 20;
    private static int next;

    public static void main(String[] args) throws Exception {
        RocksDB.loadLibrary();
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB db =
                        RocksDB.open(options, "db" + ProcessHandle.current().pid())) {
            for (int i = 0; i < KEYS + ROWS; i++) {
                db.put(
                        key(i),
                        ("{\"id\": " + i + ", \"text\": \"" + Long.toString(i * 0x9E3779B97F4A7C15L, 7) + "\"}\n")
                                .getBytes(StandardCharsets.UTF_8));
            }
            db.compactRange();
            server.createContext("/", exchange -> answer(db, exchange));
            server.start();
            try (Socket socket = new Socket(
                    InetAddress.getLoopbackAddress(), server.getAddress().getPort())) {
                socket.setTcpNoDelay(true);
                InputStream in = new BufferedInputStream(socket.getInputStream());
                Loop.Operation request = () -> request(socket.getOutputStream(), in);
                if (args.length == 0) {
                    Loop.measure(request);
                } else {
                    Loop.measureTail(request);
                }
            }
            server.stop(0);
        }
    }

    private static byte[] key(int number) {
        return ByteBuffer.allocate(4).putInt(number).array();
    }

    private static void answer(RocksDB db, HttpExchange exchange) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (ReadOptions reading = new ReadOptions();
                RocksIterator rows = db.newIterator(reading);
                OutputStream zipped = new GZIPOutputStream(body)) {
            rows.seek(key(Integer.parseInt(exchange.getRequestURI().getQuery())));
            for (int i = 0; i < ROWS; i++, rows.next()) {
                zipped.write(rows.value());
            }
        }
        exchange.getResponseHeaders().set("Content-Encoding", "gzip");
        exchange.sendResponseHeaders(200, body.size());
        try (OutputStream out = exchange.getResponseBody()) {
            body.writeTo(out);
        }
    }

    private static void request(OutputStream out, InputStream in) throws IOException {
        next = (next + 7919) % KEYS;
        out.write(("GET /?" + next + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
        int length = 0;
        for (String header = line(in); !header.isEmpty(); header = line(in)) {
            length = header.startsWith("Content-length: ") ? Integer.parseInt(header.split(" ")[1]) : length;
        }
        in.skipNBytes(length);
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int letter = in.read(); letter > 0 && letter != '\n'; letter = in.read()) {
            line.append((char) letter);
        }
        return line.toString().strip();
    }
}
