package io.nativescope.cli;

import io.nativescope.files.BadInput;
import io.nativescope.files.Suppressions;
import io.nativescope.format.Changes;
import io.nativescope.format.LiveView;
import io.nativescope.gate.Baseline;
import io.nativescope.gate.Gate;
import io.nativescope.otlp.Collector;
import io.nativescope.watch.Metrics;
import io.nativescope.watch.Overview;
import io.nativescope.watch.Watch;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "watch",
        description = {
            "Follows the JVMs that record in a folder, until it is stopped.",
            "On a terminal it is a live view. Otherwise it prints a line when a finding appears or ends, and when a JVM dies or goes unseen."
        },
        footer = {
            "  nativescope watch recordings",
            "  nativescope watch --metrics 0.0.0.0:9464 recordings",
            "  nativescope watch --otlp http://127.0.0.1:4318 recordings"
        })
final class WatchCommand implements Callable<Integer> {
    private static final long POLL_MILLIS = 2000;
    private static final Pattern ADDRESS = Pattern.compile("(\\[.+]|[^:]+):(\\d{1,5})");
    private static final int HIGHEST_PORT = 65535;

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--metrics",
            paramLabel = "HOST:PORT",
            description = "Serves metrics for Prometheus at this address, under /metrics.")
    private String address;

    @Option(
            names = "--otlp",
            paramLabel = "URL",
            description =
                    "Sends findings with their stacks, deaths and the metrics to an OpenTelemetry collector, over HTTP.")
    private String otlp;

    @Option(
            names = "--suppressions",
            paramLabel = "FILE",
            description = "Lines of RULE KIND FRAME patterns for findings to accept. May be repeated.")
    private List<Path> suppressions = new ArrayList<>();

    @Mixin
    private ThresholdOptions limits;

    @Parameters(paramLabel = "DIR", description = "The folder that the agent's out= names.")
    private Path folder;

    @Override
    public Integer call() throws BadInput, InterruptedException {
        if (!Files.isDirectory(folder)) {
            throw new BadInput(folder + ": there is no such folder");
        }
        Gate gate = new Gate(Baseline.NONE, Suppressions.read(suppressions), Gate.FailOn.NEVER);
        PrintWriter out = spec.commandLine().getOut();
        Consumer<Overview> view = Screen.isTerminal()
                ? new LiveView(out, Screen.hasColour(), folder.toString())::show
                : new Changes(out)::show;
        try (Metrics metrics = address == null ? null : serve();
                Watch watch = new Watch(
                        folder, limits.thresholds(), gate, problem -> Main.say(spec.commandLine(), problem))) {
            if (otlp != null) {
                Collector collector = new Collector(otlp, message -> Main.say(spec.commandLine(), message));
                Runtime.getRuntime().addShutdownHook(new Thread(collector::sendLast));
                view = ((Consumer<Overview>) collector::show).andThen(view);
            }
            while (true) {
                Overview overview = watch.poll();
                if (metrics != null) {
                    metrics.show(overview);
                }
                view.accept(overview);
                Thread.sleep(POLL_MILLIS);
            }
        }
    }

    private Metrics serve() throws BadInput {
        Matcher parts = ADDRESS.matcher(address.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > HIGHEST_PORT) {
            throw new BadInput("--metrics " + address + ": expected HOST:PORT, such as 127.0.0.1:9464");
        }
        if (parts.group(1).matches("[\\d.]+")) {
            // Otherwise 0.0.0.0 would open every IPv6 address as well.
            System.setProperty("java.net.preferIPv4Stack", "true");
        }
        try {
            Metrics metrics = new Metrics(
                    new InetSocketAddress(InetAddress.getByName(parts.group(1)), Integer.parseInt(parts.group(2))));
            Main.say(
                    spec.commandLine(),
                    "serving metrics at http://" + parts.group(1) + ':' + metrics.port() + "/metrics");
            return metrics;
        } catch (IOException e) {
            throw new BadInput("--metrics " + address + ": " + e.getMessage());
        }
    }
}
