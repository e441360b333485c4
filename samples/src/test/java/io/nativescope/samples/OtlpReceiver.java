package io.nativescope.samples;

import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes OTLP over HTTP on loopback, and reads it with OpenTelemetry's own protocol classes. */
final class OtlpReceiver implements AutoCloseable {
    /** A log record or a metric's point. Its attributes include those of its resource. */
    record Item(String name, String value, Map<String, String> attributes) {}

    final List<Item> items = new CopyOnWriteArrayList<>();
    final Set<String> authorizations = ConcurrentHashMap.newKeySet();
    volatile boolean isDown;
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    OtlpReceiver() throws IOException {
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] body = exchange.getRequestBody().readAllBytes();
                authorizations.addAll(exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
                // With no answer, the connection just ends.
                if (!isDown) {
                    switch (exchange.getRequestURI().getPath()) {
                        case "/v1/logs" ->
                            ExportLogsServiceRequest.parseFrom(body)
                                    .getResourceLogsList()
                                    .forEach(this::add);
                        case "/v1/metrics" ->
                            ExportMetricsServiceRequest.parseFrom(body)
                                    .getResourceMetricsList()
                                    .forEach(this::add);
                        default ->
                            throw new IOException(exchange.getRequestURI().toString());
                    }
                    exchange.sendResponseHeaders(200, -1);
                }
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void add(ResourceLogs logs) {
        logs.getScopeLogsList().stream()
                .flatMap(scope -> scope.getLogRecordsList().stream())
                .forEach(log -> items.add(new Item(
                        log.getEventName(),
                        log.getBody().getStringValue(),
                        joined(logs.getResource().getAttributesList(), log.getAttributesList()))));
    }

    private void add(ResourceMetrics metrics) {
        metrics.getScopeMetricsList().stream()
                .flatMap(scope -> scope.getMetricsList().stream())
                .forEach(metric -> metric.getGauge()
                        .getDataPointsList()
                        .forEach(point -> items.add(new Item(
                                metric.getName(),
                                Double.toString(point.getAsDouble()),
                                joined(metrics.getResource().getAttributesList(), point.getAttributesList())))));
    }

    private static Map<String, String> joined(List<KeyValue> resource, List<KeyValue> own) {
        return Stream.concat(resource.stream(), own.stream())
                .collect(Collectors.toMap(
                        KeyValue::getKey,
                        pair -> pair.getValue().hasIntValue()
                                ? Long.toString(pair.getValue().getIntValue())
                                : pair.getValue().getStringValue()));
    }

    /** Those with this name that have these attributes. */
    List<Item> find(String name, Map<String, String> attributes) {
        return items.stream()
                .filter(item ->
                        item.name.equals(name) && item.attributes.entrySet().containsAll(attributes.entrySet()))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
