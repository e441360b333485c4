package io.nativescope.watch;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Rules;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Frame;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The metrics of a folder. They are summed over the JVMs of each service and set of labels, and every label has few values. */
public final class Gauges {
    static final int MOST_KINDS = 100;
    static final int MOST_DEPLOYMENTS = 10;
    static final int MOST_SITES = 3;
    private static final int LONGEST_KIND = 100;
    private static final int LONGEST_SITE = 200;
    private static final String OTHER = "other";

    /** The metrics. */
    public enum Gauge {
        LIVE_HANDLES("Open native handles, pins and requests"),
        LIVE_BYTES("Live native memory. A handle's may also be among that of malloc."),
        FINDINGS("Findings, with those of JVMs that have ended lately"),
        WARNING_SITES("The count at each of the worst lines that a rule warns of"),
        MEMORY_BYTES("The parts of the JVMs' resident memory"),
        JVMS("JVMs that are recording"),
        BLIND_JVMS("JVMs in which a fault could go unseen"),
        DEAD_JVMS("JVMs that have died lately"),
        CONTAINER_USED_RATIO("The share of its memory limit that the fullest container uses"),
        CONTAINER_SECONDS_LEFT("The time until a container reaches its limit, if one keeps growing");

        private final String help;

        Gauge(String help) {
            this.help = help;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String help() {
            return help;
        }
    }

    /** One series. Its labels include those of its deployment. */
    public record Series(Gauge gauge, Map<String, String> labels) {}

    /**
     * The readings of the JVMs that share a service and labels.
     *
     * @param jvm one of them, unless they have neither
     */
    public record Deployment(Optional<Identity> jvm, Map<String, String> labels, Map<Series, Double> readings) {
        private Series series(Gauge gauge, Map<String, String> own) {
            Map<String, String> all = new TreeMap<>(labels);
            all.putAll(own);
            return new Series(gauge, all);
        }

        private void add(Gauge gauge, Map<String, String> own, double value) {
            readings.merge(series(gauge, own), value, Double::sum);
        }
    }

    private final Set<String> kinds = new HashSet<>();

    public List<Deployment> read(Overview overview) {
        Map<Map<String, String>, Deployment> all = new LinkedHashMap<>();
        Map<String, Deployment> byFile = new HashMap<>();
        overview.statuses().entrySet().stream()
                .sorted(Comparator.comparing(each -> !each.getValue().isAlive()))
                .forEach(each -> {
                    Deployment deployment = deployment(
                            all,
                            Optional.of(each.getValue().jvm().identity())
                                    .filter(jvm -> !jvm.deployment().isEmpty()));
                    byFile.put(each.getKey(), deployment);
                    add(each.getValue(), deployment);
                });
        // The JVMs of an earlier release may all have ended, which is no lack of JVMs.
        if (overview.statuses().values().stream().noneMatch(Status::isAlive)) {
            deployment(all, Optional.empty()).add(Gauge.JVMS, Map.of(), 0);
        }
        overview.blind()
                .forEach((file, blind) -> blind.stream()
                        .map(Blindness::reason)
                        .distinct()
                        .forEach(reason -> byFile.computeIfAbsent(file, unknown -> deployment(all, Optional.empty()))
                                .add(Gauge.BLIND_JVMS, Map.of("reason", reason.id()), 1)));
        all.values()
                .forEach(deployment -> addSites(
                        overview.statuses().keySet().stream()
                                .filter(file -> byFile.get(file) == deployment)
                                .flatMap(file -> overview.statuses().get(file).findings().stream()),
                        deployment));
        return List.copyOf(all.values());
    }

    private static Deployment deployment(Map<Map<String, String>, Deployment> all, Optional<Identity> jvm) {
        Map<String, String> labels = new TreeMap<>();
        jvm.ifPresent(named -> {
            // The prefix keeps a user's label apart from ours and from Prometheus's own.
            named.labels()
                    .forEach((name, value) -> labels.merge(
                            "label_" + name.replaceAll("[^A-Za-z0-9]+", "_"),
                            value,
                            (one, other) -> one + ',' + other));
            labels.put("service", named.service());
            labels.values().removeIf(String::isEmpty);
        });
        boolean hasRoom = all.containsKey(labels) || all.size() < MOST_DEPLOYMENTS;
        return all.computeIfAbsent(
                hasRoom ? labels : Map.of("service", OTHER),
                key -> withZeros(new Deployment(jvm.filter(any -> hasRoom), key, new HashMap<>())));
    }

    /** These series are there from the start, so that a first finding or death is a rise. */
    private static Deployment withZeros(Deployment deployment) {
        Rules.ALL.forEach(rule -> Stream.of(Severity.values())
                .forEach(severity ->
                        deployment.add(Gauge.FINDINGS, Map.of("rule", rule.id(), "severity", severity.id()), 0)));
        Stream.of(Blindness.Reason.values())
                .forEach(reason -> deployment.add(Gauge.BLIND_JVMS, Map.of("reason", reason.id()), 0));
        Ending.DEATHS.forEach(cause -> deployment.add(Gauge.DEAD_JVMS, Map.of("cause", cause), 0));
        return deployment;
    }

    private void add(Status status, Deployment to) {
        RecordedJvm jvm = status.jvm();
        status.findings()
                .forEach(finding -> to.add(
                        Gauge.FINDINGS,
                        Map.of(
                                "rule",
                                finding.rule().id(),
                                "severity",
                                finding.severity().id()),
                        1));
        if (jvm.ending().isDeath()) {
            to.add(Gauge.DEAD_JVMS, Map.of("cause", jvm.ending().id()), 1);
        }
        if (status.isAlive()) {
            to.add(Gauge.JVMS, Map.of(), 1);
            jvm.totals().forEach(total -> to.add(Gauge.LIVE_HANDLES, kind(total.kind()), total.live()));
            status.bytes().forEach((kind, live) -> to.add(Gauge.LIVE_BYTES, kind(kind), live));
            jvm.memory()
                    .parts()
                    .forEach((part, points) ->
                            to.add(Gauge.MEMORY_BYTES, Map.of("part", part.id()), Point.last(points)));
            jvm.memory().limit().ifPresent(limit -> {
                to.readings.merge(
                        to.series(Gauge.CONTAINER_USED_RATIO, Map.of()),
                        (double) limit.used() / limit.bytes(),
                        Math::max);
                limit.timeLeft()
                        .ifPresent(left -> to.readings.merge(
                                to.series(Gauge.CONTAINER_SECONDS_LEFT, Map.of()),
                                (double) left.toSeconds(),
                                Math::min));
            });
        }
    }

    /** Each rule has its own places, so that whatever alerts has a line to name. */
    private static void addSites(Stream<Finding> findings, Deployment to) {
        Map<Rule, Set<String>> named = new HashMap<>();
        findings.filter(finding -> finding.severity() == Severity.WARNING)
                .sorted(Finding.WORST_FIRST)
                .forEach(finding -> finding.leading()
                        .lead()
                        .map(Frame::toString)
                        .ifPresent(line -> {
                            // A name's end tells most.
                            String site = line.substring(Math.max(0, line.length() - LONGEST_SITE));
                            Set<String> sites = named.computeIfAbsent(finding.rule(), rule -> new HashSet<>());
                            if (sites.contains(site) || sites.size() < MOST_SITES && sites.add(site)) {
                                to.add(
                                        Gauge.WARNING_SITES,
                                        Map.of("rule", finding.rule().id(), "site", site),
                                        finding.count());
                            }
                        }));
    }

    private Map<String, String> kind(String name) {
        boolean hasRoom =
                name.length() <= LONGEST_KIND && (kinds.contains(name) || kinds.size() < MOST_KINDS && kinds.add(name));
        return Map.of("kind", hasRoom ? name : OTHER);
    }
}
