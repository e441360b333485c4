package io.nativescope.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** A Spring Boot fat jar with tcnative's TLS, which keeps gzip streams, or drops or keeps the buffers of uploads. */
record WebFlux(String mark) implements Server {
    private static final String PASSWORD = "example";
    private static final int REQUESTS_PER_CONNECTION = 25;
    private static final int UPLOAD_BYTES = 1000;

    @Override
    public String name() {
        return mark.equals("leak") ? app() : app() + '-' + mark;
    }

    @Override
    public String app() {
        return "webflux";
    }

    @Override
    public void start(Stage stage) throws IOException, InterruptedException {
        Path keys = stage.work().resolve("keys.p12");
        stage.run(
                "keytool",
                List.of(
                        Child.jdkTool("keytool"),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=reports",
                        "-ext",
                        "san=ip:" + Stage.HOST,
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        PASSWORD));
        int port = Stage.freePort();
        stage.startJvm(
                name(),
                List.of(
                        "-Xmx256m",
                        "-jar",
                        Project.copyJar(app(), stage.work()),
                        "--server.address=" + Stage.HOST,
                        "--server.port=" + port,
                        "--server.ssl.key-store=file:" + keys.getFileName(),
                        "--server.ssl.key-store-password=" + PASSWORD));
        stage.awaitPort(port);

        SSLSocketFactory sockets = trusting(keys);
        stage.load().repeat(Duration.ofMillis(100), number -> {
            HttpsURLConnection connection = (HttpsURLConnection)
                    Load.open("https", port, mark.equals("leak") ? "/reports/" + number : "/uploads/" + mark);
            connection.setSSLSocketFactory(sockets);
            if (number % REQUESTS_PER_CONNECTION == 0) {
                connection.setRequestProperty("Connection", "close");
            }
            if (!mark.equals("leak")) {
                upload(connection);
            } else if (!Load.gunzip(connection).startsWith("report " + number + '\n')) {
                throw new IOException("report " + number + " is wrong");
            }
        });
    }

    private static void upload(HttpsURLConnection connection) throws IOException {
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", "application/octet-stream");
        try (OutputStream body = connection.getOutputStream()) {
            body.write(new byte[UPLOAD_BYTES]);
        }
        try (InputStream answer = connection.getInputStream()) {
            if (Integer.parseInt(new String(answer.readAllBytes(), UTF_8)) != UPLOAD_BYTES) {
                throw new IOException("the upload was cut short");
            }
        }
    }

    private static SSLSocketFactory trusting(Path keys) throws IOException {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }
}
