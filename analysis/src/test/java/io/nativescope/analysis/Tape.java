package io.nativescope.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.DeathEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Past;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.terms.Frame;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds one JVM's events in code. */
final class Tape {
    private record Made(String type, long time, Map<String, Object> fields) implements Event {
        @Override
        public long number(String field) {
            return ((Number) fields.getOrDefault(field, 0)).longValue();
        }

        @Override
        public long nanos(String field) {
            return ((Duration) fields.getOrDefault(field, Duration.ZERO)).toNanos();
        }

        @Override
        public boolean flag(String field) {
            return (Boolean) fields.getOrDefault(field, false);
        }

        @Override
        public String text(String field) {
            return (String) fields.getOrDefault(field, "");
        }

        @Override
        public List<Frame> stack() {
            return text("stackTrace").lines().map(Frames::parse).toList();
        }
    }

    final List<Event> events = new ArrayList<>();
    private final int rank;
    private long time = 1_800_000_000_000L;
    private long snapshot;

    Tape(String mode, int rank) {
        this.rank = rank;
        add("Jvm", Map.of("mode", mode, "rank", rank));
        add("Kind", Map.of("kind", "lib.thing", "noun", "thing"));
    }

    static List<Finding> findings(Tape... tapes) {
        return analysis(Window.ALL, tapes).report(Thresholds.DEFAULT).findings();
    }

    static Analysis analysis(Window window, Tape... tapes) {
        Analysis analysis = new Analysis(List.of(), window);
        for (Tape tape : tapes) {
            try (Source source = analysis.source()) {
                tape.events.forEach(source::accept);
            }
        }
        return analysis;
    }

    /** Site {@code id} is a call of the library from the first of these frames. */
    Tape site(int id, String... frames) {
        String stack = "lib.Lib.open(Lib.java:9)\n" + String.join("\n", frames);
        return add("Site", Map.of("siteId", id, "site", frames[0], "stack", stack));
    }

    /** A second passes, and sites 0, 1, ... have these live counts. */
    Tape snapshot(long... live) {
        time += 1000;
        snapshot++;
        for (int id = 0; id < live.length; id++) {
            add(
                    "HandleSnapshot",
                    Map.of(
                            "snapshot",
                            snapshot,
                            "siteId",
                            id,
                            "kind",
                            "lib.thing",
                            "live",
                            live[id],
                            "confirmed",
                            live[id]));
        }
        return add("Snapshot", Map.of("snapshot", snapshot, "complete", true));
    }

    Tape pass(Duration duration) {
        time += duration.toMillis();
        return this;
    }

    long time() {
        return time;
    }

    Tape end(String ending) {
        return add("ChunkEnd", Map.of("ending", ending));
    }

    Tape add(String type, Map<String, Object> fields) {
        // A field that no rule can read would leave a test passing for the wrong reason.
        Class<?> known = (type.contains(".")
                        ? Stream.of(JdkEvents.class)
                        : Stream.of(AgentEvents.class, DeathEvents.class, Past.class))
                .flatMap(events -> Stream.of(events.getClasses()))
                .filter(each -> each.getSimpleName().equals(type.replace(JdkEvents.PREFIX, "")))
                .findFirst()
                .orElse(AgentEvents.Fault.class);
        assertThat(Stream.of(known.getRecordComponents()).map(RecordComponent::getName))
                .containsAll(fields.keySet());
        Map<String, Object> all = new HashMap<>(fields);
        all.put("jvm", rank);
        events.add(new Made(type.contains(".") ? type : AgentEvents.PREFIX + type, time, all));
        return this;
    }
}
