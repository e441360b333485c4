package io.nativescope.servers;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/** Takes one server through the phases: an attach, a healthy time under the agent, and then the leak. */
final class Trial {
    private final Server server;
    private final Product product;
    private final Phases phases;
    private final Path folder;
    private final Result result;
    private final Map<String, Meter> meters = new LinkedHashMap<>();

    Trial(Server server, Product product, Phases phases, Path folder) {
        this.server = server;
        this.product = product;
        this.phases = phases;
        this.folder = folder;
        result = new Result(server.name());
    }

    Result run() throws InterruptedException {
        try {
            String line = Project.markedLine(server);
            if (!phases.attach().isZero()) {
                try (Stage stage = new Stage(folder.resolve("attach"), Optional.empty())) {
                    attach(stage);
                }
            }
            if (!phases.healthy().isZero() || !phases.leak().isZero()) {
                try (Stage stage = new Stage(folder, Optional.of(product))) {
                    watch(stage, line);
                }
            }
            say("done");
        } catch (IOException e) {
            result.trouble = Optional.of(e.toString());
            say(e.toString());
        }
        return result;
    }

    private void start(Stage stage) throws IOException, InterruptedException {
        server.start(stage);
        stage.await("the first answer", () -> stage.load().answered() > 0);
    }

    private void attach(Stage stage) throws IOException, InterruptedException {
        say("starting without the agent");
        start(stage);
        List<String> warnings = new ArrayList<>();
        for (String jvm : stage.jvms().keySet()) {
            say("attaching to " + jvm);
            Path report = folder.resolve("attach/" + jvm + "-report.json");
            List<String> command = product.command(
                    "attach",
                    Long.toString(stage.jvms().get(jvm).handle().pid()),
                    "--duration=" + phases.attach().toSeconds() + 's',
                    "--out=" + folder.resolve("attach/recordings/" + jvm),
                    "--output=" + report);
            stage.run(jvm + "-report", command, phases.attach().plus(Stage.PATIENCE), Set.of(0, 1));
            warningsIn(report).forEach(warning -> warnings.add(jvm + ": " + warning));
        }
        result.attachWarnings = Optional.of(warnings);
        checkHealth(stage);
    }

    private static List<String> warningsIn(Path report) throws IOException {
        return JsonParser.parseString(Files.readString(report))
                .getAsJsonObject()
                .getAsJsonArray("findings")
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .filter(finding -> finding.get("severity").getAsString().equals("warning"))
                .map(finding -> finding.get("rule").getAsString() + ": "
                        + finding.get("summary").getAsString())
                .toList();
    }

    private void watch(Stage stage, String line) throws IOException, InterruptedException {
        say("starting with the agent");
        Instant start = Instant.now();
        start(stage);
        say("answering");
        for (Watch watch : stage.watches()) {
            meters.put(watch.jvm(), new Meter(stage.jvms().get(watch.jvm()).handle(), watch.recordings()));
        }
        measureUntil(stage, start.plus(phases.healthy()), () -> false);
        if (!phases.healthy().isZero()) {
            result.healthyWarnings = Optional.of(warnings(stage, start, warning -> true));
        }
        if (!phases.leak().isZero()) {
            leak(stage, line);
        }
        checkHealth(stage);
        for (Watch watch : stage.watches()) {
            result.usages.put(watch.jvm(), meters.get(watch.jvm()).usage());
            if (!watch.otherLines().isEmpty()) {
                throw new IOException("the watch of " + watch.jvm() + " said: "
                        + watch.otherLines().get(0));
            }
        }
    }

    private void leak(Stage stage, String line) throws IOException, InterruptedException {
        Instant start = stage.switchLeakOn();
        say("leaking at " + line);
        Function<Watch, Optional<Duration>> toWarning = watch -> watch.timeToWarning(line, start);
        measureUntil(
                stage,
                start.plus(phases.leak()),
                () -> shortest(stage, toWarning).isPresent());
        result.leak = Optional.of(new Result.Leak(
                shortest(stage, watch -> watch.timeToFinding(line, start)), shortest(stage, toWarning)));
        result.otherWarnings.addAll(warnings(
                stage,
                start,
                warning -> warning.time().isAfter(start) && !warning.text().contains(line)));
    }

    private void measureUntil(Stage stage, Instant deadline, BooleanSupplier isDone) throws InterruptedException {
        stage.waitUntil(deadline, () -> {
            meters.values().forEach(Meter::sample);
            return isDone.getAsBoolean();
        });
    }

    private static Optional<Duration> shortest(Stage stage, Function<Watch, Optional<Duration>> time) {
        return stage.watches().stream().map(time).flatMap(Optional::stream).min(Comparator.naturalOrder());
    }

    private static List<String> warnings(Stage stage, Instant start, Predicate<Watch.Change> wanted) {
        return stage.watches().stream()
                .flatMap(watch -> watch.warnings().stream())
                .filter(wanted)
                .map(warning ->
                        "after " + Duration.between(start, warning.time()).toSeconds() + " s, " + warning.text())
                .toList();
    }

    private void checkHealth(Stage stage) throws IOException, InterruptedException {
        stage.harm().ifPresent(result.harms::add);
        result.answered += stage.load().answered();
    }

    private void say(String news) {
        System.err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + server.name() + ": " + news);
    }
}
