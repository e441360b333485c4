package io.nativescope.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.terms.Figures;
import io.nativescope.terms.History;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When growth that nothing proves becomes a warning, and what a sudden death is taken for. */
class ServiceTest {
    private static final long MB = 1 << 20;

    private final Tape tape = new Tape("production", 0).site(0, "App.fill(App.java:5)");
    private final long start = tape.time();
    private int census;

    /** Ten seconds pass. The site has these bytes, and the container has so much room. */
    private void snapshot(long bytes, long room) {
        tape.pass(Duration.ofSeconds(9)).snapshot();
        tape.add(
                "BlockSnapshot",
                Map.of(
                        "census",
                        ++census,
                        "kind",
                        "malloc",
                        "library",
                        "libx.so",
                        "bytes",
                        bytes,
                        "footprint",
                        bytes,
                        "blocks",
                        1000,
                        "samples",
                        1000,
                        "oldestAge",
                        Duration.ofMillis(tape.time() - start)));
        tape.add(
                "Memory",
                Map.of(
                        "resident",
                        100 * MB + bytes,
                        "containerLimit",
                        room == 0 ? 0 : 1000 * MB,
                        "containerUsed",
                        1000 * MB - room));
    }

    private void grow(int seconds, long kilobytesASecond, long room) {
        for (int second = 10; second <= seconds; second += 10) {
            snapshot(second * kilobytesASecond << 10, room);
        }
    }

    private List<String> verdicts() {
        return Tape.findings(tape).stream()
                .map(finding -> finding.rule().id() + " " + finding.severity() + " "
                        + finding.certainty().id())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "90, 100, 0, INFO",
        "580, 100, 0, INFO",
        "620, 100, 0, WARNING",
        "90, 2000, 0, WARNING",
        "90, 100, 900, INFO",
        "90, 100, 100, WARNING"
    })
    void growthIsShownAtOnceAndWarnsWhenItIsFastHasLastedOrNearsALimit(
            int seconds, long kilobytesASecond, long room, String severity) {
        grow(seconds, kilobytesASecond, room * MB);

        assertThat(verdicts()).containsExactly("native-memory-leak " + severity + " suspected");
        assertThat(Tape.findings(tape).get(0).summary()).doesNotContain("never");
    }

    @Test
    void theLastTotalCountsThoughAnEarlierOneSawACloseTooMany() {
        tape.add("HandleTotal", Map.of("kind", "lib.thing", "opened", 202, "closed", 102, "live", 100))
                .snapshot()
                .add("HandleTotal", Map.of("kind", "lib.thing", "opened", 202, "closed", 101, "live", 101));
        Analysis analysis = new Analysis();
        tape.events.forEach(analysis.source()::accept);

        assertThat(analysis.jvms().get(0).totals())
                .extracting(RecordedJvm.Total::live)
                .containsExactly(101L);
    }

    @Test
    void aShortJobIsJudgedAtOnce() {
        grow(90, 100, 0);
        tape.end("exit");

        assertThat(verdicts()).containsExactly("native-memory-leak WARNING suspected");
    }

    @ParameterizedTest
    @CsvSource({"App.fill, 0, INFO", "App.fill, 50, WARNING", "App.other, 0, WARNING"})
    void whatAProbeDeclaresBoundedWarnsOnlyInAFullContainer(String function, long room, String severity) {
        tape.add("Bound", Map.of("functions", function, "limit", "its size"));
        grow(900, 100, room * MB);

        assertThat(verdicts()).containsExactly("native-memory-leak " + severity + " suspected");
    }

    @Test
    void aLateLeakSaysSinceWhen() {
        for (int i = 0; i < 360; i++) {
            snapshot(5 * MB, 0);
        }
        Instant began = Instant.ofEpochMilli(tape.time());
        for (int i = 1; i <= 9; i++) {
            snapshot((5 + i) * MB, 0);
        }

        assertThat(Tape.findings(tape).get(0).since().orElseThrow())
                .isBetween(began.minusSeconds(10), began.plusSeconds(10));
    }

    @Test
    void aLeakThatIsTooSlowForTheChunksIsSeenInTheAccountsHistory() {
        History history = History.small();
        long week = Duration.ofDays(7).toMillis();
        for (long age = week; age > 0; age -= 600_000) {
            history.add(start - age, 350 * MB * (week - age) / week);
        }
        for (String figure : List.of(Figures.OUTSIDE_JAVA, Figures.RESIDENT)) {
            tape.add("History", Map.of("figure", figure, "levels", history.text(start)));
        }
        tape.snapshot().add("Memory", Map.of("resident", 350 * MB, "anonymous", 350 * MB));

        assertThat(verdicts()).containsExactly("untracked-native-growth WARNING suspected");
    }

    @ParameterizedTest
    @CsvSource({"killed, 10, 1", "killed, 200, 0", "running, 10, 0"})
    void onlyASuddenDeathAtTheLimitIsTheKernelsKill(String fate, long room, int findings) {
        snapshot(600 * MB, room * MB);
        snapshot(600 * MB, room * MB);
        tape.add("Fate", Map.of("ending", fate));

        assertThat(Tape.findings(tape)).hasSize(findings).allSatisfy(finding -> {
            assertThat(finding.rule().id()).isEqualTo("out-of-memory");
            assertThat(finding.stack().site().orElseThrow().method()).isEqualTo("fill");
        });
    }

    @ParameterizedTest
    @CsvSource({"4000, INFO", "300, WARNING"})
    void aHeapThatIsFarFromFullIsNoWarning(long maxHeap, String severity) {
        tape.add("jdk.GCHeapConfiguration", Map.of("maxSize", maxHeap * MB));
        for (int i = 1; i <= 20; i++) {
            tape.pass(Duration.ofSeconds(9))
                    .snapshot()
                    .add("jdk.GarbageCollection", Map.of("name", "G1Old"))
                    .add("jdk.GCHeapSummary", Map.of("when", "After GC", "heapUsed", 10 * i * MB));
        }

        assertThat(verdicts()).containsExactly("heap-growth " + severity + " suspected");
    }

    @ParameterizedTest
    @CsvSource({
        "G1, 500, 0, WARNING",
        "G1, 500, 450, INFO",
        "G1, 500, 498,",
        "Shenandoah, 50, 0,",
        "Shenandoah, 500, 0, INFO"
    })
    void aCriticalSectionIsJudgedWithoutItsWaitForACore(String collector, long millis, long waited, String severity) {
        tape.add("Jvm", Map.of("mode", "production", "collector", collector, "javaVersion", "17"))
                .add(
                        "LongSections",
                        Map.of(
                                "count",
                                1,
                                "longest",
                                Duration.ofMillis(millis),
                                "waitedForCore",
                                Duration.ofMillis(waited)));

        assertThat(verdicts())
                .isEqualTo(severity == null ? List.of() : List.of("long-critical-section " + severity + " proven"));
        assertThat(Tape.findings(tape))
                .allSatisfy(finding ->
                        assertThat(finding.advice()).doesNotContain(collector.equals("G1") ? "no harm" : collector));
    }
}
