package io.nativescope.servers;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results in Markdown: a row for each server, with missed targets in bold, and then the details. */
final class Table {
    private static final String SKIPPED = "-";

    private Table() {}

    static String of(List<Result> results) {
        List<String> heads = List.of(
                "Server",
                "Warnings on attach",
                "Warnings while healthy",
                "Line shown (target " + Result.FINDING_TARGET.toSeconds() + " s)",
                "Warning (target " + Result.WARNING_TARGET.toSeconds() + " s)",
                "Unharmed",
                "Recording, MB/h",
                "CPU, % of a core",
                "Peak resident, MB");
        StringBuilder text = new StringBuilder(row(heads))
                .append("|---".repeat(heads.size()))
                .append("|\n");
        results.forEach(result -> text.append(row(cells(result))));
        String details = results.stream().flatMap(Table::details).collect(Collectors.joining());
        return details.isEmpty() ? text.toString() : text + "\n" + details;
    }

    private static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private static List<String> cells(Result result) {
        return List.of(
                result.server
                        + (result.usages.size() > 1 ? " (" + String.join(", ", result.usages.keySet()) + ')' : ""),
                result.attachWarnings.map(Table::count).orElse(SKIPPED),
                result.healthyWarnings.map(Table::count).orElse(SKIPPED),
                result.leak
                        .map(leak -> judged(time(leak.toFinding()), leak.isFoundInTime()))
                        .orElse(SKIPPED),
                result.leak
                        .map(leak -> judged(time(leak.toWarning()), leak.isWarnedOfInTime()))
                        .orElse(SKIPPED),
                health(result),
                figures(result, Meter.Usage::recordedMbPerHour),
                figures(result, usage -> usage.cores() * 100),
                figures(result, Meter.Usage::peakResidentMb));
    }

    private static String judged(String cell, boolean holds) {
        return holds ? cell : "**" + cell + "**";
    }

    private static String count(List<String> warnings) {
        return judged(Integer.toString(warnings.size()), warnings.isEmpty());
    }

    private static String time(Optional<Duration> time) {
        return time.map(duration -> duration.toSeconds() + " s").orElse("not seen");
    }

    private static String health(Result result) {
        if (!result.harms.isEmpty()) {
            return judged("no", false);
        }
        return result.trouble.isPresent() ? judged("trouble", false) : "yes, " + result.answered + " answers";
    }

    private static String figures(Result result, Function<Meter.Usage, Double> figure) {
        if (result.usages.isEmpty()) {
            return SKIPPED;
        }
        return result.usages.values().stream()
                .map(usage -> Long.toString(Math.round(figure.apply(usage))))
                .collect(Collectors.joining(", "));
    }

    private static Stream<String> details(Result result) {
        return Stream.of(
                        labelled("trouble", result.trouble.stream().toList()),
                        labelled("harmed", result.harms),
                        labelled("on attach", result.attachWarnings.orElse(List.of())),
                        labelled("while healthy", result.healthyWarnings.orElse(List.of())),
                        labelled("while leaking, without the line", result.otherWarnings))
                .flatMap(Function.identity())
                .map(detail -> "- " + result.server + ", " + detail + '\n');
    }

    private static Stream<String> labelled(String label, List<String> details) {
        return details.stream().map(detail -> label + ": " + detail);
    }
}
