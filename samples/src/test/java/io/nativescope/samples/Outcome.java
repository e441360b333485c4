package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** A run and its JSON report. */
record Outcome(Program program, Child child, Path recordings, JsonObject json) {
    static Outcome of(Program program, Child child, Path recordings) {
        Cli report = Cli.run("report", "--format", "json", recordings);
        assertThat(report.status()).as(report.err() + child.err()).isIn(0, 1);
        Outcome outcome = new Outcome(
                program, child, recordings, JsonParser.parseString(report.out()).getAsJsonObject());
        assertThat(report.status()).isEqualTo(outcome.warnings().isEmpty() ? 0 : 1);
        assertThat(report.out()).as("the built-in probes' lines").doesNotContain("matched nothing in this release");
        return outcome;
    }

    /** Each as "rule kind count at mark", where the mark is the comment that ends the site's line. */
    List<String> warnings() {
        return described("warning");
    }

    List<String> infos() {
        return described("info");
    }

    List<JsonObject> findings() {
        return objects(json, "findings");
    }

    /** The findings, but for the brief critical sections that a busy machine makes of any native call. */
    List<JsonObject> faults() {
        return findings().stream()
                .filter(finding -> !finding.get("rule").getAsString().equals("long-critical-section")
                        || finding.get("severity").getAsString().equals("warning"))
                .toList();
    }

    /** A warning's earlier calls, each as "label at mark". */
    List<String> related(String warning) {
        List<JsonObject> all = findings().stream()
                .filter(finding -> finding.get("severity").getAsString().equals("warning"))
                .toList();
        assertThat(warnings()).contains(warning);
        return objects(all.get(warnings().indexOf(warning)), "related").stream()
                .map(related -> related.get("label").getAsString() + " at "
                        + objects(related, "stack").stream()
                                .filter(frame ->
                                        frame.get("class").getAsString().equals(program.mainClass())
                                                && !frame.get("line").isJsonNull())
                                .findFirst()
                                .map(this::mark)
                                .orElse("nowhere"))
                .toList();
    }

    /** The warnings, less the leaks that a refused call leaves behind. */
    List<String> misuses() {
        return warnings().stream()
                .filter(warning -> !warning.contains("-leak "))
                .toList();
    }

    /** The worst finding. */
    JsonObject finding() {
        assertThat(findings()).as("findings").isNotEmpty();
        return findings().get(0);
    }

    JsonObject recording() {
        return objects(json, "recordings").get(0);
    }

    /** One of the exact counts of a kind, over all JVMs. */
    long total(String kind, String count) {
        return objects(json, "recordings").stream()
                .flatMap(recording -> objects(recording, "totals").stream())
                .filter(total -> total.get("kind").getAsString().equals(kind))
                .mapToLong(total -> total.get(count).getAsLong())
                .sum();
    }

    /** Each as "subject status". */
    List<String> watched() {
        return objects(recording(), "watched").stream()
                .map(watched -> watched.get("subject").getAsString()
                        + ' '
                        + watched.get("status").getAsString())
                .toList();
    }

    /** The text report, with its lines joined. */
    String text() {
        return Cli.run("report", recordings).out().replaceAll("\\s+", " ");
    }

    /** The first row of one of top's tables that is not the recorder's own, as "value label at mark". */
    String top(String what, String table, String... flags) {
        Cli top = Cli.run(Stream.concat(Stream.of("top", what, recordings, "--format", "json"), Stream.of(flags))
                .toArray());
        assertThat(top.status()).as(top.err()).isZero();
        return objects(JsonParser.parseString(top.out()).getAsJsonObject(), "tables").stream()
                .filter(each -> each.get("id").getAsString().equals(table))
                .flatMap(each -> objects(each, "rows").stream())
                .filter(row -> !row.get("label").getAsString().contains("(nativescope"))
                .map(row -> row.get("value") + " " + row.get("label").getAsString() + " at "
                        + mark(row.getAsJsonObject("site")))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + table + " in " + top.out()));
    }

    /** The events of one type in the finished recordings. */
    List<RecordedEvent> events(String type) {
        List<RecordedEvent> events = new ArrayList<>();
        try {
            for (Path file : files()) {
                events.addAll(RecordingFile.readAllEvents(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        events.removeIf(event -> !event.getEventType().getName().equals(type));
        return events;
    }

    List<Path> files() {
        return Stream.of(recordings.toFile().listFiles((folder, name) -> name.endsWith(".jfr")))
                .map(File::toPath)
                .toList();
    }

    static List<JsonObject> objects(JsonObject parent, String key) {
        return parent.getAsJsonArray(key).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    private List<String> described(String severity) {
        return findings().stream()
                .filter(finding -> finding.get("severity").getAsString().equals(severity))
                .map(finding -> finding.get("rule").getAsString() + ' '
                        + finding.get("kind").getAsString() + ' ' + finding.get("count") + " at "
                        + mark(finding.getAsJsonObject("site")))
                .toList();
    }

    /** The mark of a finding's caller, or else of its site. */
    String leadingMark(JsonObject finding) {
        return mark(finding.getAsJsonObject(finding.get("caller").isJsonNull() ? "site" : "caller"));
    }

    int lineMarked(String mark) {
        try {
            List<String> lines = Files.readAllLines(program.source());
            return 1
                    + IntStream.range(0, lines.size())
                            .filter(i -> lines.get(i).endsWith("// " + mark))
                            .findFirst()
                            .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String mark(JsonObject site) {
        if (site.get("line").isJsonNull() || !site.get("file").getAsString().equals(program.mainClass() + ".java")) {
            return site.get("class").isJsonNull()
                    ? "nowhere"
                    : site.get("class").getAsString();
        }
        try {
            String line =
                    Files.readAllLines(program.source()).get(site.get("line").getAsInt() - 1);
            return line.contains("// ") ? line.substring(line.indexOf("// ") + 3) : line.strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
