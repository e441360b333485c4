package io.nativescope.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.analysis.text.Words;
import io.nativescope.terms.Frame;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalysisTest {
    private static final String MAIN = "App.main(App.java:5)";

    @ParameterizedTest
    @CsvSource({
        "org.codehaus.plexus.classworlds.launcher.Launcher, plugin.jar, 0",
        "org.codehaus.plexus.classworlds.launcher.Launcher, '', 1",
        "Main, plugin.jar, 1"
    })
    void inABuildToolsJvmOnlyTheUsersClassesAreBlamed(String program, String jar, int findings) {
        Tape tape = new Tape("check", -1)
                .add("Jvm", Map.of("mode", "check", "rank", -1, "program", program))
                .site(0, "a.B.c(B.java:1)")
                .add("Site", Map.of("siteId", 0, "jar", jar))
                .snapshot(5)
                .end("exit");

        assertThat(Tape.findings(tape)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({
        "78, 0, 1, Allocation Failure, 1",
        "90, 0, 2, G1 Compaction Pause, 1",
        "90, 0, 3, G1 Compaction Pause, 0",
        "60, 0, 1, Allocation Failure, 0",
        "90, 5, 1, Allocation Failure, 0",
        "90, 0, 1, Diagnostic Command, 0"
    })
    void fullCollectionsInARowMeanAFullHeapOnlyIfNothingWasAllocatedBetween(
            long left, long between, int apart, String cause, int findings) {
        Tape tape = new Tape("check", -1).add("jdk.GCHeapConfiguration", Map.of("maxSize", 100));
        for (int id : List.of(1, 1 + apart)) {
            tape.add("jdk.GCHeapSummary", Map.of("gcId", id, "when", "Before GC", "heapUsed", left + between))
                    .add("jdk.GCHeapSummary", Map.of("gcId", id, "when", "After GC", "heapUsed", left))
                    .add("jdk.GarbageCollection", Map.of("gcId", id, "name", "SerialOld", "cause", cause));
        }

        assertThat(Tape.findings(tape)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"java.lang.ClassLoader.loadClass(ClassLoader.java:5), 0", "App.unpack(App.java:9), 1"})
    void aSectionInWhichTheJdkUnpacksAClassIsNoFinding(String caller, int findings) {
        String stack = "java.util.zip.Inflater.inflateBytesBytes(Native Method)\n" + caller + '\n' + MAIN;
        Tape tape = new Tape("check", -1)
                .add("Site", Map.of("siteId", 0, "site", MAIN, "stack", stack))
                .add("LongSections", Map.of("siteId", 0, "count", 1, "longest", Duration.ofMillis(300)));

        assertThat(Tape.findings(tape)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"check,exit,WARNING", "production,exit,INFO", "check,SIGTERM,INFO", "check,exit-with-hooks-running,INFO"
    })
    void beingOpenAtTheEndIsAWarningOnlyAfterAnOrderlyExitInCheckMode(String mode, String ending, Severity severity) {
        assertThat(Tape.findings(new Tape(mode, 0).site(0, MAIN).snapshot(3).end(ending)))
                .extracting(Finding::severity, Finding::count)
                .containsExactly(tuple(severity, 3L));
    }

    @ParameterizedTest
    @CsvSource({"90, App, survivor", "10, App, allocator", "90, java.lang.Thread, allocator"})
    void theProgramsSurvivorsAreBlamedForAHeapThatIsStillFull(long left, String type, String blamed) {
        Tape tape = new Tape("check", -1)
                .add("jdk.GCHeapConfiguration", Map.of("maxSize", 100))
                .add("jdk.ObjectAllocationSample", Map.of("weight", 1, "stackTrace", "App.allocator(App.java:1)"))
                .add("jdk.GCHeapSummary", Map.of("gcId", 1, "when", "After GC", "heapUsed", 95))
                .add("OutOfMemory", Map.of("message", "Java heap space"))
                .snapshot()
                .add("jdk.GCHeapSummary", Map.of("gcId", 2, "when", "After GC", "heapUsed", left))
                .add("jdk.GarbageCollection", Map.of("gcId", 2))
                .add("jdk.OldObjectSample", Map.of("stackTrace", type + ".survivor(App.java:2)"));

        assertThat(Tape.findings(tape))
                .singleElement()
                .satisfies(finding -> assertThat(
                                finding.stack().site().orElseThrow().method())
                        .isEqualTo(blamed));
    }

    @ParameterizedTest
    @CsvSource({"check, '', 1", "production, '', 0", "check, java.util.zip.ZipFile.getInputStream(ZipFile.java:5), 0"})
    void inCheckModeAHandleWithNoStackIsNotTakenForTheJdksOwn(String mode, String caller, int warnings) {
        String opener = "java.util.zip.Deflater.<init>(Deflater.java)";
        Tape tape = new Tape(mode, -1)
                .add("Site", Map.of("siteId", 0, "site", opener, "stack", (opener + '\n' + caller).strip()))
                .snapshot(1)
                .end("exit");

        assertThat(Tape.findings(tape))
                .hasSize(warnings)
                .allMatch(finding -> finding.severity() == Severity.WARNING
                        && finding.evidence().contains("opened by new Deflater, from a caller that is not known"));
    }

    @Test
    void aJvmWhoseFirstEventIsDamagedLastedNoTime() {
        Analysis analysis = new Analysis();
        analysis.jvm(1);

        RecordedJvm jvm = analysis.report(Thresholds.DEFAULT).recordings().get(0);

        assertThat(jvm.start()).isEqualTo(jvm.end());
    }

    @Test
    void aSteadyPoolInARunningJvmIsNoFinding() {
        Tape tape = new Tape("check", 0).site(0, MAIN);
        IntStream.range(0, 30).forEach(second -> tape.snapshot(500));

        assertThat(Tape.findings(tape)).isEmpty();
    }

    @Test
    void growthIsAWarningWithItsRate() {
        Tape tape = new Tape("production", 0).site(0, MAIN);
        IntStream.range(0, 30).forEach(second -> tape.snapshot(310L * second));

        assertThat(Tape.findings(tape)).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.WARNING);
            assertThat(finding.details()).containsEntry("growthPerSecond", 310.0);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "Crash, 10, 0, 2000, WARNING",
        "Out of Memory, 10, 0, 2000, WARNING",
        "'', 10, 0, 2000, INFO",
        "Crash, 60, 0, 2000, INFO",
        "Crash, 10, 50, 2000, INFO",
        "Crash, 10, 0, 100, INFO"
    })
    void theTimeThatAJvmTakesToDieIsNoLevellingOff(
            String reason, int seconds, int opens, long left, Severity severity) {
        Tape tape = new Tape("production", 0).site(0, MAIN);
        for (int second = 1; second <= 20 + seconds; second++) {
            tape.snapshot(second <= 20 ? 100L * second : left)
                    .add("HandleTotal", Map.of("kind", "lib.thing", "opens", second <= 20 ? 100 : opens));
        }
        tape.end("SIGTERM").add("jdk.DumpReason", Map.of("reason", reason));

        assertThat(Tape.findings(tape))
                .extracting(finding -> finding.rule().id() + " " + finding.severity())
                .containsExactlyInAnyOrderElementsOf(
                        reason.equals("Crash")
                                ? List.of("handle-leak " + severity, "native-crash WARNING")
                                : reason.equals("Out of Memory")
                                        ? List.of("handle-leak " + severity, "out-of-memory WARNING")
                                        : List.of("handle-leak " + severity));
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "8, 1", "0, 1"})
    void aRisingEstimateIsNoLeakIfAllItsSamplesAreYoung(int oldestSeconds, int findings) {
        Tape tape = new Tape("production", 0).site(0, MAIN);
        for (int i = 1; i <= 10; i++) {
            tape.snapshot()
                    .add(
                            "HandleSnapshot",
                            Map.of(
                                    "snapshot",
                                    i,
                                    "kind",
                                    "lib.thing",
                                    "live",
                                    100 * i,
                                    "confirmed",
                                    i,
                                    "oldestAge",
                                    Duration.ofSeconds(oldestSeconds)));
        }

        assertThat(Tape.findings(tape)).hasSize(findings);
    }

    @Test
    void noLeakIsClaimedAcrossMissingChunks() {
        assertThat(Tape.findings(new Tape("check", 0)
                        .site(0, MAIN)
                        .snapshot(9)
                        .snapshot()
                        .end("exit")))
                .isEmpty();
    }

    @Test
    void equalFindingsOfSeveralProcessesMerge() {
        Tape[] ranks = IntStream.of(0, 1, 2, 7)
                .mapToObj(rank ->
                        new Tape("check", rank).site(0, MAIN).snapshot(10).end("exit"))
                .toArray(Tape[]::new);

        assertThat(Tape.findings(ranks)).singleElement().satisfies(finding -> {
            assertThat(finding.summary()).isEqualTo("40 things were never closed");
            assertThat(Words.ranks(finding.ranks())).isEqualTo("ranks 0-2, 7");
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void orderAndRepetitionChangeNothing(long seed) {
        Random random = new Random(seed);
        Tape tape = new Tape("production", 0).site(0, MAIN).site(1, "App.main(App.java:6)");
        IntStream.range(0, 500).forEach(second -> tape.snapshot(7L * second + random.nextInt(40), random.nextInt(99)));
        List<Finding> inOrder = Tape.findings(tape.end("exit"));
        tape.events.addAll(List.copyOf(tape.events.subList(0, 700)));
        Collections.shuffle(tape.events, random);

        assertThat(Tape.findings(tape)).isNotEmpty().isEqualTo(inOrder);
    }

    @Test
    void aFingerprintSurvivesMovedLinesAndTheMendingOfItsNeighbour() {
        List<Finding> before = Tape.findings(new Tape("check", 0)
                .site(0, "App.lambda$main$0(App.java:5)")
                .site(1, "App.lambda$main$0(App.java:6)")
                .snapshot(2, 1)
                .end("exit"));
        List<Finding> after = Tape.findings(new Tape("check", 0)
                .site(0, "App.lambda$main$3(App.java:25)")
                .site(1, "App.lambda$main$3(App.java:31)")
                .snapshot(0, 1)
                .end("exit"));

        assertThat(after)
                .extracting(Finding::fingerprint)
                .containsExactly(before.get(1).fingerprint())
                .doesNotContain(before.get(0).fingerprint());
    }

    @Test
    void framesSurviveBeingWrittenAndRead() {
        Random random = new Random(3);
        List<String> names = List.of("a", "with space", "x(y)", "<init>", "$1", "é");
        for (int round = 0; round < 2000; round++) {
            int line = random.nextInt(3) * 41;
            Frame frame = new Frame(
                    "p." + names.get(random.nextInt(names.size())),
                    names.get(random.nextInt(names.size())),
                    line > 0 || random.nextBoolean() ? "A b.kt" : null,
                    line);

            assertThat(Frames.parse(frame.toString())).isEqualTo(frame);
        }
    }
}
