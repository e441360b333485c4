package io.nativescope.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.rule.Severity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every service has some of: when its growth is a warning, and when it is only taking up its load. */
class CrowdsTest {
    private static final long NO_LIMIT = 1 << 20;

    @ParameterizedTest
    @CsvSource({
        // gained in a second, seconds, limit, the finding
        "1,   30,  1024,    ''",
        "4,   30,  1048576, INFO",
        "20,  60,  1048576, INFO",
        "20,  60,  4096,    WARNING",
        "1,   700, 1048576, WARNING",
        "0,   700, 1024,    ''"
    })
    void socketsAreAWarningOnceTheyHaveLastedOrLeadToTheLimit(int pace, int seconds, long limit, String severity) {
        List<Finding> findings =
                Tape.findings(service("os.socket", "descriptor", seconds, second -> 15 + pace * second, limit, ""));

        assertThat(findings.stream().map(finding -> finding.severity().name()).collect(Collectors.joining()))
                .isEqualTo(severity);
        assertThat(findings)
                .filteredOn(finding -> finding.severity() == Severity.WARNING)
                .allMatch(finding -> finding.evidence().toString().contains("open files in"));
    }

    @Test
    void aPoolThatHasFilledIsNoFinding() {
        assertThat(Tape.findings(
                        service("os.socket", "descriptor", 900, second -> Math.min(900, 20 * second), 1024, "")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"G1Old, WARNING", "G1New, INFO"})
    void loadersAreAWarningOnlyAcrossCollectionsThatCanUnloadThem(String collection, Severity severity) {
        assertThat(Tape.findings(
                        service("jvm.class-loader", "class", 900, second -> second / 25, NO_LIMIT, collection)))
                .singleElement()
                .matches(finding -> finding.rule().id().equals("class-growth") && finding.severity() == severity);
    }

    @Test
    void loadersThatCollectionsKeepFreeingAreNoFinding() {
        assertThat(Tape.findings(service("jvm.class-loader", "class", 900, second -> second % 100, NO_LIMIT, "G1Old")))
                .isEmpty();
    }

    @Test
    void aFewReferencesBesideAnotherCallersLeakAreNoFinding() {
        Tape tape = new Tape("check", -1)
                .add("Kind", Map.of("kind", "lib.thing", "noun", "thing", "family", "reference"))
                .site(0, "lib.Lib.wrap(Lib.java:3)", "app.Shop.leak(Shop.java:7)")
                .site(1, "lib.Lib.wrap(Lib.java:3)", "app.Shop.use(Shop.java:9)");

        assertThat(Tape.findings(tape.snapshot(2000, 2).end("exit")))
                .singleElement()
                .matches(finding -> finding.count() == 2000);
    }

    private static Tape service(
            String kind, String family, int seconds, IntToLongFunction live, long limit, String collection) {
        Tape tape = new Tape("production", -1)
                .site(0, "app.Shop.open(Shop.java:7)")
                .add(
                        "Kind",
                        Map.of("kind", kind, "noun", "thing", "family", family, "collectable", family.equals("class")));
        for (int second = 1; second <= seconds; second++) {
            long count = live.applyAsLong(second);
            tape.pass(Duration.ofSeconds(1))
                    .add(
                            "HandleSnapshot",
                            Map.of(
                                    "snapshot",
                                    second,
                                    "kind",
                                    kind,
                                    "live",
                                    count,
                                    "confirmed",
                                    count,
                                    "oldestAge",
                                    Duration.ofSeconds(second)))
                    .add("Memory", Map.of("descriptors", count + 20, "descriptorLimit", limit))
                    .add("Snapshot", Map.of("snapshot", second, "complete", true));
            if (!collection.isEmpty() && second % 100 == 0) {
                tape.add("jdk.GarbageCollection", Map.of("name", collection));
            }
        }
        return tape;
    }
}
