package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code watch --otlp} sends, from the built jar. */
class OtlpIT extends EndToEnd {
    private static final Map<String, String> LEAK =
            Map.of("nativescope.rule", "handle-leak", "nativescope.severity", "warning", "nativescope.state", "open");

    @Test
    void findingsDeathsAndMetricsArriveAlthoughTheCollectorComesAndGoes() throws IOException {
        try (OtlpReceiver collector = new OtlpReceiver()) {
            collector.isDown = true;
            Child service = recorder.options("mode=production,period=500ms,service=store,label=version:2.1")
                    .start(Program.of("jvm/EndlessLeak"));
            eventually().until(() -> Files.isDirectory(recorder.out()));
            Child watch = recorder.start(
                    recorder.nativescope(
                            List.of("watch", "--otlp", collector.url()),
                            List.of(recorder.out().toString())),
                    Map.of(
                            "OTEL_EXPORTER_OTLP_HEADERS",
                            "Authorization=Bearer%20t0ken",
                            "OTEL_RESOURCE_ATTRIBUTES",
                            "k8s.pod.name=store-0"));
            watch.await("appeared WARNING handle-leak").await("does not take findings");
            collector.isDown = false;

            OtlpReceiver.Item leak = eventually()
                    .until(() -> collector.find("nativescope.finding", LEAK), found -> !found.isEmpty())
                    .get(0);
            assertThat(leak.value()).contains("Inflaters are piling up", "at EndlessLeak.main(EndlessLeak.java:11)");
            assertThat(leak.attributes())
                    .containsAllEntriesOf(Map.of(
                            "service.name",
                            "store",
                            "version",
                            "2.1",
                            "k8s.pod.name",
                            "store-0",
                            "process.pid",
                            Long.toString(service.process().pid()),
                            "code.line.number",
                            "11"));
            assertThat(leak.attributes().get("code.stacktrace"))
                    .containsSubsequence("at java.util.zip.Inflater.<init>", "at EndlessLeak.main");
            eventually()
                    .until(() -> !collector
                            .find(
                                    "nativescope.warning_sites",
                                    Map.of(
                                            "service.name",
                                            "store",
                                            "label_version",
                                            "2.1",
                                            "site",
                                            "EndlessLeak.main(EndlessLeak.java:11)"))
                            .isEmpty());
            assertThat(collector.authorizations).containsExactly("Bearer t0ken");

            // The finding has been heard, and a collector that starts again has forgotten it.
            collector.isDown = true;
            service.close();
            watch.await("died store");
            eventually().until(() -> watch.err().matches("(?s).*takes findings again.*does not take findings.*"));
            collector.items.clear();
            collector.isDown = false;
            eventually()
                    .until(() -> !collector.find("nativescope.finding", LEAK).isEmpty());
            assertThat(collector.find(
                            "nativescope.death", Map.of("nativescope.ending", "killed", "service.name", "store")))
                    .hasSize(1);
            assertThat(watch.err()).doesNotContain("t0ken", "\tat ");
        }
    }

    @Test
    void nothingIsSentUnlessItIsAskedFor() throws IOException {
        try (OtlpReceiver collector = new OtlpReceiver()) {
            recorder.options("mode=production,period=500ms").start(Program.of("jvm/EndlessLeak"));
            eventually().until(() -> Files.isDirectory(recorder.out()));
            Child watch = recorder.start(
                    recorder.nativescope(
                            List.of("watch"), List.of(recorder.out().toString())),
                    Map.of(
                            "OTEL_EXPORTER_OTLP_ENDPOINT",
                            collector.url(),
                            "JAVA_TOOL_OPTIONS",
                            "-Xlog:class+load:file=classes.txt"));
            watch.await("appeared WARNING handle-leak").process().destroy();
            watch.finish();

            assertThat(collector.items).isEmpty();
            assertThat(folder.resolve("classes.txt"))
                    .content()
                    .contains("io.nativescope.watch.Notice")
                    .doesNotContain("io.opentelemetry");
        }
    }

    @Test
    void aWrongUrlIsRefusedAndItsPasswordIsNotShown() {
        assertThat(Cli.run("watch", "--otlp", "127.0.0.1:4318", folder).err()).contains("--otlp: expected the URL");
        assertThat(Cli.run("watch", "--otlp", "http://me:s3cret@127.0.0.1:4318", folder)
                        .err())
                .contains("takes no password")
                .doesNotContain("s3cret");
    }
}
