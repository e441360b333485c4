package io.nativescope.format;

import io.nativescope.analysis.jvm.Ending;
import io.nativescope.watch.Overview;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints a line when a finding or a blindness appears or ends, and when a JVM dies. */
public final class Changes {
    private final PrintWriter out;
    private Map<List<Object>, String> before = Map.of();
    private Map<List<Object>, String> deadBefore = Map.of();

    public Changes(PrintWriter out) {
        this.out = out;
    }

    public void show(Overview overview) {
        Map<List<Object>, String> now = new LinkedHashMap<>();
        // A fingerprint can change as more sites become known.
        overview.statuses()
                .forEach((file, status) -> status.findings()
                        .forEach(finding -> now.put(
                                List.of(
                                        file,
                                        finding.rule(),
                                        finding.severity(),
                                        finding.kind(),
                                        finding.leading().usersPart()),
                                finding.severity() + " " + finding.rule().id() + " in "
                                        + status.jvm().name() + ": " + finding.summary()
                                        + finding.leading()
                                                .lead()
                                                .map(lead -> ", at " + lead)
                                                .orElse(""))));
        overview.blind()
                .forEach((file, all) -> all.forEach(each -> now.put(
                        List.of(file, each),
                        "BLIND " + each.reason().id() + " in " + overview.nameOf(file) + ": " + each.words())));
        Map<List<Object>, String> dead = new LinkedHashMap<>();
        overview.statuses().forEach((file, status) -> {
            Ending ending = status.jvm().ending();
            if (ending.isDeath()) {
                dead.put(List.of(file), status.jvm().name() + ": it " + ending.words());
            }
        });
        print("died", dead, deadBefore);
        deadBefore = dead;
        print("ended", before, now);
        print("appeared", now, before);
        before = now;
    }

    private void print(String verb, Map<List<Object>, String> these, Map<List<Object>, String> butNot) {
        these.forEach((key, line) -> {
            if (!butNot.containsKey(key)) {
                out.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + verb + ' ' + Terminal.safe(line));
            }
        });
        out.flush();
    }
}
