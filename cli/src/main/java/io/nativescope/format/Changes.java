package io.nativescope.format;

import io.nativescope.watch.Status;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Prints a line when a finding appears or ends. */
public final class Changes {
    private final PrintWriter out;
    private Map<List<Object>, String> before = Map.of();

    public Changes(PrintWriter out) {
        this.out = out;
    }

    public void show(SortedMap<String, Status> statuses) {
        Map<List<Object>, String> now = new LinkedHashMap<>();
        // A fingerprint can change as more sites become known.
        statuses.forEach((file, status) -> status.findings()
                .forEach(finding -> now.put(
                        List.of(
                                file,
                                finding.rule(),
                                finding.severity(),
                                finding.kind(),
                                finding.stack().usersPart()),
                        finding.severity() + " " + finding.rule().id() + " in "
                                + status.jvm().name() + ": " + finding.summary()
                                + finding.stack()
                                        .lead()
                                        .map(lead -> ", at " + lead)
                                        .orElse(""))));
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
