package io.nativescope.benchmarks;

import static io.nativescope.benchmarks.Workload.JDK;

import io.nativescope.samples.Child;
import io.nativescope.samples.Library;
import io.nativescope.samples.Program;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What {@code watch} takes to follow ten JVMs with the default options, and how soon Prometheus then alerts. */
final class Watching {
    private static final int JVMS = 10;
    private static final Duration MEASURED = Duration.ofMinutes(3);

    private Watching() {}

    static void print() throws IOException, InterruptedException {
        List<Child> children = new ArrayList<>();
        try (Scratch folder = Scratch.create()) {
            try {
                measure(folder.path(), children);
            } finally {
                children.forEach(Child::close);
            }
        }
    }

    private static void measure(Path folder, List<Child> children) throws IOException, InterruptedException {
        List<String> flags = new ArrayList<>(List.of("-Xmx128m"));
        flags.addAll(Variant.agent("", "out=out").flags());
        Files.createDirectory(folder.resolve("out"));
        for (int i = 0; i < JVMS; i++) {
            // Each has 100 sites that change all the time, and the last also leaks.
            children.add(Child.start(
                    folder,
                    i < JVMS - 1
                            ? Program.of("work/ActiveSites", Library.API).command(JDK, flags, "3600")
                            : Program.of("jvm/EndlessLeak").command(JDK, flags)));
        }
        Child watch = Child.start(folder, List.of(Reports.install(folder), "watch", "--metrics", "127.0.0.1:0", "out"));
        children.add(watch);
        Child prometheus = startPrometheus(folder, firstGroup("//(\\S+)/metrics", watch.await("/metrics")));
        children.add(prometheus);
        URI alerts = URI.create("http://" + firstGroup("Listening on\" address=(\\S+)", prometheus) + "/api/v1/alerts");

        while (!watch.out().contains("appeared WARNING") && watch.process().isAlive()) {
            Thread.sleep(100);
        }
        long verdict = System.nanoTime();
        while (!read(alerts).contains("NativeLeak")) {
            Thread.sleep(100);
        }
        double delay = (System.nanoTime() - verdict) / 1e9;

        Duration before = cpuTime(watch);
        Thread.sleep(MEASURED.toMillis());
        String status = Files.readString(Path.of("/proc/" + watch.process().pid() + "/status"));
        System.out.printf(
                Locale.ROOT,
                "%.2f%% of a core, and at most %d MB resident. The alert was pending %.0f s after the verdict.%n",
                100.0 * cpuTime(watch).minus(before).toMillis() / MEASURED.toMillis(),
                Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) >> 10,
                delay);
    }

    private static Child startPrometheus(Path folder, String target) throws IOException {
        Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 15s}
                rule_files: ['%s']
                scrape_configs: [{job_name: nativescope, static_configs: [{targets: ['%s']}]}]
                """.formatted(
                        Path.of("monitoring/alerts.yml").toAbsolutePath(), target));
        return Child.start(
                        folder,
                        List.of(
                                Path.of("target/tools/prometheus/usr/bin/prometheus")
                                        .toAbsolutePath()
                                        .toString(),
                                "--config.file=prometheus.yml",
                                "--storage.tsdb.path=data",
                                "--web.listen-address=127.0.0.1:0"))
                .await("ready to receive web requests");
    }

    private static Duration cpuTime(Child child) {
        return child.process().info().totalCpuDuration().orElseThrow();
    }

    private static String firstGroup(String pattern, Child child) {
        return Pattern.compile(pattern)
                .matcher(child.err())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static String read(URI address) throws IOException {
        try (InputStream in = address.toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
