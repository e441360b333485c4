package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Production mode names each way in which a service's memory can grow, and its account adds up. */
class GrowingMemoryIT extends EndToEnd {
    private static final Program GROWING = Program.of("memory/Growing");
    private static final int STEPS = 1800;
    /** What the program takes at each of its places, when it takes 64 KiB in each step. */
    private static final long TAKEN = STEPS * (64L << 10);

    /** The programs mostly sleep, so they run at once. */
    private Map<String, Outcome> run(String... ways) {
        recorder.options("mode=production,period=500ms");
        Map<String, Supplier<Outcome>> runs = new HashMap<>();
        for (String way : ways) {
            Child child = recorder.start(GROWING, way, Integer.toString(STEPS));
            Path out = recorder.out();
            runs.put(way, () -> Outcome.of(GROWING, child.succeed(), out));
        }
        return runs.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, run -> run.getValue().get()));
    }

    @OnEachJdk
    void blocksBuffersAndMappingsThatPileUpAreNamedAndGarbageIsNot() {
        Map<String, Outcome> runs = run("malloc", "buffers", "garbage");

        Outcome malloc = runs.get("malloc");
        assertThat(withoutCounts(malloc)).containsExactly("native-memory-leak malloc at malloc");
        assertThat(malloc.finding().getAsJsonObject("details").get("bytes").getAsLong())
                .isCloseTo(TAKEN, withinPercentage(30));
        assertThat(rise(malloc, "mallocByLibrary", "libGrowing.so")).isCloseTo(TAKEN, withinPercentage(30));
        assertExplained(malloc);
        JmcRules.assertAgreeWith(malloc);

        Outcome buffers = runs.get("buffers");
        assertThat(withoutCounts(buffers))
                .containsExactlyInAnyOrder(
                        "handle-leak nio.direct-buffer at direct",
                        "handle-leak nio.mapping at mapped",
                        "native-memory-leak malloc at unsafe");
        for (String part : List.of("directBuffers", "mappings", "malloc")) {
            assertThat(rise(buffers, "parts", part)).as(part).isCloseTo(TAKEN, withinPercentage(30));
        }
        assertExplained(buffers);

        assertThat(runs.get("garbage").warnings()).isEmpty();
    }

    @Test
    void fragmentsThreadsAndMemoryFromElsewhereEachGetTheirOwnRule() {
        Map<String, Outcome> runs = run("fragments", "threads", "hidden", "cache");

        assertThat(withoutCounts(runs.get("fragments")))
                .containsExactly("allocator-retention process.memory at nowhere");
        assertThat(runs.get("fragments").text()).contains("System.trim_native_heap");
        assertExplained(runs.get("fragments"));
        assertThat(withoutCounts(runs.get("threads")))
                .containsExactlyInAnyOrder(
                        "thread-leak jvm.thread at thread", "handle-leak nio.direct-buffer at cached");
        assertExplained(runs.get("threads"));
        assertThat(withoutCounts(runs.get("hidden")))
                .containsExactly("untracked-native-growth process.memory at nowhere");
        assertThat(rise(runs.get("hidden"), "parts", "rest")).isCloseTo(TAKEN, withinPercentage(30));
        assertThat(runs.get("cache").warnings()).isEmpty();
    }

    @OnEachJdk
    void afterAnAttachALeakIsNamedAndFreesThatGoRoundTheHooksAreNoLeak() {
        Map<String, Child> attaches = new HashMap<>();
        for (String way : List.of("malloc", "cache")) {
            Child service = recorder.startWithoutAgent(GROWING, way, "1000000").await("serving");
            List<String> attach =
                    List.of("attach", Long.toString(service.process().pid()), "--out", way);
            attaches.put(way, recorder.start(recorder.nativescope(attach, List.of("--duration", "18s"))));
        }
        attaches.values().forEach(Child::finish);

        assertThat(withoutCounts(Outcome.of(GROWING, attaches.get("malloc"), folder.resolve("malloc"))))
                .containsExactly("native-memory-leak malloc at malloc");
        assertThat(Outcome.of(GROWING, attaches.get("cache"), folder.resolve("cache"))
                        .warnings())
                .isEmpty();
    }

    private static void assertExplained(Outcome outcome) {
        assertThat(Math.abs(rise(outcome, "parts", "rest")))
                .as(outcome.text())
                .isLessThan(rise(outcome, "resident") / 10);
    }

    private static long rise(Outcome outcome, String... keys) {
        JsonObject figure = outcome.recording().getAsJsonObject("memory");
        for (String key : keys) {
            figure = figure.getAsJsonObject(key);
        }
        return figure.get("last").getAsLong() - figure.get("first").getAsLong();
    }

    private static List<String> withoutCounts(Outcome outcome) {
        return outcome.warnings().stream()
                .map(warning -> warning.replaceFirst(" \\d+ at ", " at "))
                .toList();
    }
}
