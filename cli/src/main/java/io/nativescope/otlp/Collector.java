package io.nativescope.otlp;

import io.nativescope.files.BadInput;
import io.nativescope.watch.Gauges;
import io.nativescope.watch.Notice;
import io.nativescope.watch.Overview;
import io.opentelemetry.common.ComponentLoader;
import io.opentelemetry.exporter.internal.FailedExportException;
import io.opentelemetry.exporter.otlp.internal.OtlpLogRecordExporterProvider;
import io.opentelemetry.exporter.otlp.internal.OtlpMetricExporterProvider;
import io.opentelemetry.sdk.autoconfigure.ResourceConfiguration;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import io.opentelemetry.sdk.autoconfigure.spi.internal.DefaultConfigProperties;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.logs.export.LogRecordExporter;
import io.opentelemetry.sdk.metrics.export.MetricExporter;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Sends to one collector, on a thread of its own, so that a slow one holds up nothing. */
public final class Collector {
    private static final long TICK_MILLIS = 3000;
    private static final long METRICS_MILLIS = 15_000;
    private static final long TIMEOUT_SECONDS = 10;

    /** It would print a stack trace for each try. A logger is forgotten unless something refers to it. */
    private static final Logger SDK_LOG = Logger.getLogger("io.opentelemetry");

    private final String name;
    private final Consumer<String> messages;
    private final LogRecordExporter logs;
    private final MetricExporter metrics;
    private final Payloads payloads;
    private final Outbox outbox = new Outbox();
    private final Gauges gauges = new Gauges();
    private final Map<String, String> causesOfFailing = new HashMap<>();
    private final Thread sender = new Thread(this::sendUntilTheEnd, "otlp");
    private volatile Overview latest;
    private long metricsDue;

    /** {@code url} is where the collector takes OTLP over HTTP. The standard variables may add headers and certificates. */
    public Collector(String url, Consumer<String> messages) throws BadInput {
        this.messages = messages;
        SDK_LOG.setLevel(Level.OFF);
        String base = url.strip().replaceFirst("(/v1/(logs|metrics))?/*$", "");
        name = "the collector at " + checked(base).getRawAuthority();
        try {
            ConfigProperties config = DefaultConfigProperties.create(
                            Map.of(), ComponentLoader.forClassLoader(Collector.class.getClassLoader()))
                    .withOverrides(Map.of(
                            "otel.exporter.otlp.logs.endpoint", base + "/v1/logs",
                            "otel.exporter.otlp.logs.protocol", "http/protobuf",
                            "otel.exporter.otlp.metrics.endpoint", base + "/v1/metrics",
                            "otel.exporter.otlp.metrics.protocol", "http/protobuf",
                            "otel.java.exporter.otlp.retry.disabled", "true"));
            logs = new OtlpLogRecordExporterProvider().createExporter(config);
            metrics = new OtlpMetricExporterProvider().createExporter(config);
            payloads = new Payloads(ResourceConfiguration.createEnvironmentResource(config));
        } catch (ConfigurationException | IllegalArgumentException | IllegalStateException e) {
            // The SDK's message would quote the value, which may be a token.
            throw new BadInput("--otlp: OTEL_RESOURCE_ATTRIBUTES or one of the OTEL_EXPORTER_OTLP variables is wrong");
        }
        sender.setDaemon(true);
        sender.start();
    }

    private static URI checked(String url) throws BadInput {
        try {
            URI uri = new URI(url);
            if (uri.getRawUserInfo() != null) {
                throw new BadInput("--otlp takes no password; put it in OTEL_EXPORTER_OTLP_HEADERS");
            }
            if (url.matches("https?://[^?#]*") && uri.getHost() != null) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // The same advice holds.
        }
        throw new BadInput(
                "--otlp: expected the URL at which a collector takes OTLP over HTTP, such as http://127.0.0.1:4318");
    }

    public void show(Overview overview) {
        outbox.update(Notice.of(overview), System.currentTimeMillis());
        latest = overview;
    }

    private void sendUntilTheEnd() {
        try {
            while (true) {
                Thread.sleep(TICK_MILLIS);
                send();
            }
        } catch (InterruptedException ending) {
            // The last sending is left to sendLast.
        }
    }

    private synchronized void send() {
        long now = System.currentTimeMillis();
        for (Outbox.Batch batch = outbox.next(now); !batch.entries().isEmpty(); batch = outbox.next(now)) {
            if (!arrived("findings", logs.export(payloads.logs(batch.entries())))) {
                break;
            }
            batch.delivered().run();
            metricsDue = 0;
        }
        if (latest != null && now >= metricsDue) {
            metricsDue = now + METRICS_MILLIS;
            arrived("metrics", metrics.export(payloads.metrics(gauges.read(latest))));
        }
    }

    /** Says so when sending fails in a new way, and when it works again. */
    private boolean arrived(String what, CompletableResultCode result) {
        if (result.join(TIMEOUT_SECONDS, TimeUnit.SECONDS).isSuccess()) {
            if (causesOfFailing.remove(what) != null) {
                messages.accept(name + " takes " + what + " again");
            }
            return true;
        }
        String cause = cause(result.getFailureThrowable());
        String before = causesOfFailing.put(what, cause);
        if (before == null) {
            outbox.repeatOpen();
        }
        if (!cause.equals(before)) {
            messages.accept(name + " does not take " + what + " (" + cause + "); trying again");
        }
        return false;
    }

    private static String cause(Throwable failure) {
        if (failure instanceof FailedExportException.HttpExportException refusal && refusal.getResponse() != null) {
            return "status " + refusal.getResponse().getStatusCode();
        }
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(e -> e instanceof ConnectException || e instanceof SSLException)
                .findFirst()
                .map(e -> e instanceof ConnectException ? "no connection" : e.getMessage())
                .orElse("no answer");
    }

    /** Makes a last try, as a pod is deleted. */
    public void sendLast() {
        sender.interrupt();
        send();
    }
}
