package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The ways in which a running service is watched: MXBeans, the live view, and a real Prometheus with the shipped alerts. */
class WatchIT extends EndToEnd {
    private static final Path TOOLS = Path.of("target/tools/prometheus/usr/bin").toAbsolutePath();
    private static final Program LEAK = Program.of("jvm/EndlessLeak");

    private static String get(String url) throws IOException {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static String firstGroup(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    @OnEachJdk
    void theMXBeansAreThereOnceTheApplicationMakesItsServer() {
        Child child =
                recorder.options("record=false").start(Program.of("jvm/Beans")).succeed();

        assertThat(child.out().lines()).containsExactly("37", "true", "true", "Beans$Logs");
    }

    @Test
    void aLeakRaisesTheShippedAlertAndFillsTheDashboardAndTheLiveView() throws IOException {
        recorder.options("mode=production,period=500ms,label=version:2.1").start(LEAK);
        eventually().until(() -> Files.isDirectory(recorder.out()));
        Child watch = recorder.start(recorder.nativescope(
                        List.of("watch", "--metrics", "127.0.0.1:0"),
                        List.of(recorder.out().toString())))
                .await("/metrics");
        int port = Integer.parseInt(firstGroup(":(\\d+)/metrics", watch.err()));
        assertThatThrownBy(() -> new Socket("127.0.0.2", port).close()).isInstanceOf(ConnectException.class);

        Path config = Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 1s}
                rule_files: ['%s']
                scrape_configs: [{job_name: nativescope, static_configs: [{targets: ['127.0.0.1:%d']}]}]
                """.formatted(
                        Path.of("monitoring/alerts.yml").toAbsolutePath(), port));
        Child prometheus = recorder.start(List.of(
                        TOOLS.resolve("prometheus").toString(),
                        "--config.file=" + config,
                        "--storage.tsdb.path=data",
                        "--web.listen-address=127.0.0.1:0"))
                .await("ready to receive web requests");
        String api = "http://" + firstGroup("Listening on\" address=(\\S+)", prometheus.err()) + "/api/v1/";

        watch.await("appeared WARNING handle-leak in EndlessLeak");
        eventually()
                .untilAsserted(() -> assertThat(get(api + "alerts"))
                        .contains(
                                "\"alertname\":\"NativeLeak\"",
                                "\"rule\":\"handle-leak\"",
                                "\"label_version\":\"2.1\"",
                                "has a handle-leak, at EndlessLeak.main(EndlessLeak.java:11)"));
        JsonObject dashboard = JsonParser.parseString(Files.readString(Path.of("monitoring/dashboard.json")))
                .getAsJsonObject();
        assertThat(Outcome.objects(dashboard, "panels")).hasSize(8).allSatisfy(panel -> {
            String query = Outcome.objects(panel, "targets")
                    .get(0)
                    .get("expr")
                    .getAsString()
                    .replace("$instance", ".*");
            // Only a JVM in a container has a limit.
            assertThat(get(api + "query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8)))
                    .as(query)
                    .contains(query.contains("container") ? "\"success\"" : "\"value\"");
        });

        String command = recorder.nativescope(List.of("watch", recorder.out().toString()), List.of()).stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        Child terminal = recorder.start(List.of("script", "--quiet", "--flush", "--command", command, "/dev/null"))
                .await("handle-leak")
                .await("zip.inflater at EndlessLeak.main");
        assertThat(terminal.out()).contains("\033[2J", "resident", "EndlessLeak (pid ");
    }

    @Test
    void aCrashAppearsAndItsFindingEndsWhenTheRecordingIsRemoved() throws IOException {
        Path out = Files.createDirectory(folder.resolve("out1"));
        Child watch = recorder.start(recorder.nativescope(List.of("watch"), List.of(out.toString())));
        recorder.options("mode=production")
                .start(Program.of("misuse/Crashing"), "twice")
                .finish();
        watch.await("appeared WARNING native-crash");

        Files.move(out, folder.resolve("elsewhere"));

        assertThat(watch.await("ended WARNING native-crash").out().lines())
                .hasSize(3)
                .satisfiesOnlyOnce(line -> assertThat(line).contains(" died ", "it crashed"))
                .filteredOn(line -> line.contains("Crashing.java"))
                .hasSize(2);
    }

    @Test
    void aFrozenJvmIsBlindAndAKilledOneIsDead() throws IOException {
        Child service = recorder.options("mode=production,period=500ms").start(LEAK);
        eventually().until(() -> Files.isDirectory(recorder.out()));
        Child watch = recorder.start(recorder.nativescope(
                        List.of("watch", "--metrics", "127.0.0.1:0"),
                        List.of(recorder.out().toString())))
                .await("/metrics")
                .await("handle-leak");
        String metrics = firstGroup("(http://\\S+/metrics)", watch.err());

        recorder.start(List.of("sh", "-c", "kill -STOP " + service.process().pid()))
                .succeed();
        watch.await("appeared BLIND silent in EndlessLeak");
        assertThat(get(metrics))
                .contains("nativescope_blind_jvms{reason=\"silent\"} 1", "nativescope_dead_jvms{cause=\"killed\"} 0");

        service.close();
        watch.await("died EndlessLeak").await("ended BLIND silent");
        assertThat(get(metrics))
                .contains("nativescope_blind_jvms{reason=\"silent\"} 0", "nativescope_dead_jvms{cause=\"killed\"} 1");
    }

    @Test
    void readingGoesOnAfterADamagedChunk() throws IOException {
        Child service = recorder.options("mode=production,period=500ms").start(LEAK);
        eventually().until(() -> Cli.run("report", recorder.out()).status() == 1);
        long pid = service.process().pid();
        recorder.start(List.of(
                        recorder.jdk().tool("jcmd"), Long.toString(pid), "JFR.dump", "filename=ends-the-chunk.jfr"))
                .succeed();
        try (Stream<Path> files = Files.walk(recorder.out());
                FileChannel oldest = FileChannel.open(
                        files.filter(file -> file.getFileName().toString().matches("[\\d_]+\\.jfr"))
                                .sorted()
                                .findFirst()
                                .orElseThrow(),
                        StandardOpenOption.WRITE)) {
            oldest.write(ByteBuffer.allocate((int) oldest.size() - 1000), 1000);
        }

        Child watch = recorder.start(recorder.nativescope(
                        List.of("watch"), List.of(recorder.out().toString())))
                .await("appeared BLIND unreadable")
                .await("ended BLIND unreadable")
                .await("appeared WARNING handle-leak");

        assertThat(watch.out()).contains("EndlessLeak.java");
    }

    @Test
    void theAlertsPassTheirOwnTests() {
        Child promtool = recorder.start(List.of(
                TOOLS.resolve("promtool").toString(),
                "test",
                "rules",
                Path.of("samples/src/test/monitoring/alerts-test.yml")
                        .toAbsolutePath()
                        .toString()));

        assertThat(promtool.succeed().out()).contains("SUCCESS");
    }

    @Test
    void aWrongAddressOrFolderIsNamed() {
        assertThat(Cli.run("watch", "--metrics", "9464", folder).err()).contains("--metrics 9464: expected HOST:PORT");
        assertThat(Cli.run("watch", folder.resolve("missing")).err()).contains("missing: there is no such folder");
    }
}
