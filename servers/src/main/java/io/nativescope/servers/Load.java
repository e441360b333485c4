package io.nativescope.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;

/** The requests to one server, and how they went. */
final class Load {
    /** Sends one request, and throws unless the answer is right. */
    interface Request {
        void send(long number) throws IOException;
    }

    private static final int TIMEOUT_MILLIS = (int) Stage.PATIENCE.toMillis();

    private final AtomicLong answered = new AtomicLong();
    private final List<String> failures = Collections.synchronizedList(new ArrayList<>());
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();

    /** Sends requests from the harness itself. */
    void repeat(Duration pause, Request request) {
        AtomicLong numbers = new AtomicLong();
        sender.scheduleWithFixedDelay(
                () -> {
                    try {
                        request.send(numbers.getAndIncrement());
                        answered.incrementAndGet();
                    } catch (IOException | RuntimeException e) {
                        failures.add("request failed: " + e);
                    }
                },
                0,
                pause.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Reads a line from a child that sends requests with {@code example.Requests}. */
    void read(String line) {
        if (line.equals("request succeeded")) {
            answered.incrementAndGet();
        } else if (line.startsWith("request failed")) {
            failures.add(line);
        }
    }

    static HttpURLConnection open(String scheme, int port, String path) throws IOException {
        URI address = URI.create(scheme + "://" + Stage.HOST + ':' + port + path);
        HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        return connection;
    }

    static String gunzip(HttpURLConnection connection) throws IOException {
        try (InputStream body = new GZIPInputStream(connection.getInputStream())) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    long answered() {
        return answered.get();
    }

    List<String> failures() {
        return List.copyOf(failures);
    }

    void stop() {
        sender.shutdownNow();
    }
}
