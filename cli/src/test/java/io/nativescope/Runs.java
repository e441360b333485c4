package io.nativescope;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.watch.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the analysis of runs that are described in code. */
public final class Runs {
    private static long lastJvm;

    private final Analysis analysis = new Analysis();
    private long jvm;
    private long site;

    /** Begins another JVM, in check mode. */
    public Runs jvm(String service, String labels) {
        jvm = ++lastJvm;
        add(
                "Jvm",
                Map.of(
                        "pid", jvm, "rank", -1, "program", "App", "mode", "check", "service", service, "labels",
                        labels));
        add("HandleTotal", Map.of("kind", "lib.thing"));
        return add("Snapshot", Map.of("snapshot", 1));
    }

    /** It holds so many handles under these frames, of which {@code samples} have a record. */
    public Runs holds(long live, long samples, String... frames) {
        site++;
        add(
                "Site",
                Map.of(
                        "siteId",
                        site,
                        "site",
                        frames[0],
                        "stack",
                        "lib.Lib.open(Lib.java:9)\n" + String.join("\n", frames)));
        return add(
                "HandleSnapshot",
                Map.of("snapshot", 1, "siteId", site, "kind", "lib.thing", "live", live, "confirmed", samples));
    }

    public Runs holds(long live, String... frames) {
        return holds(live, live, frames);
    }

    public Runs ends(String ending) {
        return add("ChunkEnd", Map.of("ending", ending));
    }

    private Runs add(String type, Map<String, Object> fields) {
        Map<String, Object> all = new HashMap<>(fields);
        all.put("jvm", jvm);
        try (Source source = analysis.source()) {
            source.accept(new PlainEvent(AgentEvents.PREFIX + type, 1_800_000_000_000L, all));
        }
        return this;
    }

    public Analysis analysis() {
        return analysis;
    }

    /** As {@code watch} has a single JVM. */
    public Status status(boolean isAlive) {
        return new Status(
                analysis.jvms().get(0),
                isAlive,
                analysis.report(Thresholds.DEFAULT).findings(),
                Map.of(),
                List.of(),
                List.of());
    }
}
