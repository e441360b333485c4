package io.nativescope.watch;

import io.nativescope.analysis.Rules;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.rule.Severity;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves the sums over a folder's JVMs to Prometheus. No label names a JVM or a site, so the series are few. */
public final class Metrics implements AutoCloseable {
    static final int MOST_KINDS = 100;
    private static final int LONGEST_KIND = 100;

    private final Set<String> kinds = new HashSet<>();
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
        SortedMap<String, Status> statuses = overview.statuses();
        List<Status> alive = statuses.values().stream().filter(Status::isAlive).toList();
        Map<Labels, Double> handles = new TreeMap<>();
        Map<Labels, Double> bytes = new TreeMap<>();
        Map<Labels, Double> parts = new TreeMap<>();
        for (Status status : alive) {
            status.jvm()
                    .totals()
                    .forEach(total -> handles.merge(kind(total.kind()), (double) total.live(), Double::sum));
            status.bytes().forEach((kind, live) -> bytes.merge(kind(kind), (double) live, Double::sum));
            status.jvm()
                    .memory()
                    .parts()
                    .forEach((part, points) ->
                            parts.merge(Labels.of("part", part.id()), (double) Status.last(points), Double::sum));
        }
        List<MemoryAccount.Limit> limits = alive.stream()
                .flatMap(status -> status.jvm().memory().limit().stream())
                .toList();
        latest = MetricSnapshots.of(
                gauge("live_handles", "Open native handles, pins and requests", handles),
                gauge("live_bytes", "Live native memory. A handle's may also be among that of malloc.", bytes),
                gauge("findings", "Findings, with those of JVMs that have ended lately", findings(statuses.values())),
                gauge("memory_bytes", "The parts of the JVMs' resident memory", parts),
                gauge("jvms", "JVMs that are recording", Stream.of((double) alive.size())),
                gauge("blind_jvms", "JVMs in which a fault could go unseen", blind(overview)),
                gauge("dead_jvms", "JVMs that have died lately", dead(statuses.values())),
                gauge(
                        "container_used_ratio",
                        "The share of its memory limit that the fullest container uses",
                        limits.stream()
                                .map(limit -> (double) limit.used() / limit.bytes())
                                .max(Double::compare)
                                .stream()),
                gauge(
                        "container_seconds_left",
                        "The time until a container reaches its limit, if one keeps growing",
                        limits.stream()
                                .flatMap(limit -> limit.timeLeft().stream())
                                .map(left -> (double) left.toSeconds())
                                .min(Double::compare)
                                .stream()));
    }

    /** Every rule has its series from the start, so that a first finding is a rise. */
    private static Map<Labels, Double> findings(Collection<Status> statuses) {
        Map<Labels, Double> counts = new TreeMap<>();
        Rules.ALL.forEach(rule -> Stream.of(Severity.values())
                .forEach(severity -> counts.put(Labels.of("rule", rule.id(), "severity", severity.id()), 0.0)));
        statuses.stream()
                .flatMap(status -> status.findings().stream())
                .forEach(finding -> counts.merge(
                        Labels.of(
                                "rule",
                                finding.rule().id(),
                                "severity",
                                finding.severity().id()),
                        1.0,
                        Double::sum));
        return counts;
    }

    private static Map<Labels, Double> blind(Overview overview) {
        return Stream.of(Blindness.Reason.values())
                .collect(Collectors.toMap(
                        reason -> Labels.of("reason", reason.id()),
                        reason -> (double) overview.blind().values().stream()
                                .filter(all -> all.stream().anyMatch(each -> each.reason() == reason))
                                .count()));
    }

    private static Map<Labels, Double> dead(Collection<Status> statuses) {
        return Ending.DEATHS.stream()
                .collect(Collectors.toMap(cause -> Labels.of("cause", cause), cause -> (double) statuses.stream()
                        .filter(status -> status.jvm().ending().id().equals(cause))
                        .count()));
    }

    private Labels kind(String name) {
        boolean hasRoom =
                name.length() <= LONGEST_KIND && (kinds.contains(name) || kinds.size() < MOST_KINDS && kinds.add(name));
        return Labels.of("kind", hasRoom ? name : "other");
    }

    private static GaugeSnapshot gauge(String name, String help, Stream<Double> atMostOne) {
        return gauge(name, help, atMostOne.collect(Collectors.toMap(value -> Labels.EMPTY, value -> value)));
    }

    private static GaugeSnapshot gauge(String name, String help, Map<Labels, Double> values) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("nativescope_" + name).help(help);
        values.forEach((labels, value) -> gauge.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value)
                .build()));
        return gauge.build();
    }

    @Override
    public void close() {
        server.close();
    }
}
