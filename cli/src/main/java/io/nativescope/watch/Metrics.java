package io.nativescope.watch;

import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Serves a folder's {@link Gauges} to Prometheus. */
public final class Metrics implements AutoCloseable {
    private final Gauges gauges = new Gauges();
    private final HTTPServer server;
    private volatile MetricSnapshots latest;

    public Metrics(InetSocketAddress address) throws IOException {
        show(new Overview());
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register((MultiCollector) () -> latest);
        server = HTTPServer.builder()
                .inetAddress(address.getAddress())
                .port(address.getPort())
                .registry(registry)
                .buildAndStart();
    }

    public int port() {
        return server.getPort();
    }

    public void show(Overview overview) {
        Map<Gauges.Gauge, GaugeSnapshot.Builder> all = new EnumMap<>(Gauges.Gauge.class);
        for (Gauges.Deployment deployment : gauges.read(overview)) {
            deployment
                    .readings()
                    .forEach((series, value) -> all.computeIfAbsent(
                                    series.gauge(),
                                    gauge -> GaugeSnapshot.builder()
                                            .name("nativescope_" + gauge.id())
                                            .help(gauge.help()))
                            .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                                    .labels(Labels.of(
                                            List.copyOf(series.labels().keySet()),
                                            List.copyOf(series.labels().values())))
                                    .value(value)
                                    .build()));
        }
        latest = new MetricSnapshots(all.values().stream()
                .<MetricSnapshot>map(GaugeSnapshot.Builder::build)
                .toList());
    }

    @Override
    public void close() {
        server.close();
    }
}
