package io.nativescope.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.jvm.SiteHandles;
import io.nativescope.analysis.rule.Thresholds;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WindowTest {
    private static Tape twoSites(String mode) {
        return new Tape(mode, -1).site(0, "App.early(App.java:1)").site(1, "App.late(App.java:2)");
    }

    private static List<String> found(Window window, Tape tape) {
        return Tape.analysis(window, tape).report(Thresholds.DEFAULT).findings().stream()
                .map(finding -> finding.severity() + " "
                        + finding.leading().lead().orElseThrow().method() + ' ' + finding.count() + ' '
                        + finding.owners().get(0).inWindow())
                .toList();
    }

    @Test
    void aReportUpToATimeIsTheOneThatWouldHaveBeenMadeThenInAnyOrderOfEvents() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            Tape tape = twoSites("production");
            int turn = random.nextInt(40);
            long cut = tape.time() + 1000L * (20 + random.nextInt(40));
            List<String> then = List.of();
            for (int step = 0; step < 80; step++) {
                tape.snapshot(20L * Math.min(step, turn), 20L * Math.max(0, step - turn));
                then = tape.time() == cut ? found(Window.ALL, tape) : then;
            }
            Collections.shuffle(tape.end("exit").events, random);

            assertThat(found(new Window(Long.MIN_VALUE, cut), tape))
                    .as("seed " + seed)
                    .isEqualTo(then);
        }
    }

    @Test
    void whatHasNotChangedSinceTheStartIsLeftOutAndTheRestSaysHowMuchIsNew() {
        Tape tape = twoSites("check").snapshot(30, 5).snapshot(30, 5);
        Window window = new Window(tape.time() + 1, Long.MAX_VALUE);
        tape.snapshot(30, 12).end("exit");

        assertThat(found(Window.ALL, tape)).containsExactly("WARNING early 30 30", "WARNING late 12 12");
        assertThat(found(window, tape)).containsExactly("WARNING late 12 7");
        assertThat(Tape.analysis(window, tape).handlesBySite())
                .extracting(SiteHandles::live)
                .containsExactly(0L, 7L);
    }

    @Test
    void aLongLeakIsAWarningInAWindowTooShortToShowIt() {
        Tape tape = twoSites("production");
        for (int step = 0; step < 60; step++) {
            tape.snapshot(10L * step);
        }

        assertThat(found(new Window(tape.time() - 1500, Long.MAX_VALUE), tape)).containsExactly("WARNING early 590 20");
    }

    @Test
    void aWrongCallThatEachChunkRepeatsCountsOnlyWhenItWasMade() {
        Map<String, Object> once = Map.of("siteId", 0, "kind", "lib.thing", "problem", "closed-twice", "count", 1);
        Tape tape = twoSites("production").add("HandleMisuse", once).snapshot();
        Window window = new Window(tape.time(), Long.MAX_VALUE);
        tape.snapshot().add("HandleMisuse", once);
        assertThat(found(window, tape)).isEmpty();

        tape.add("HandleMisuse", Map.of("siteId", 0, "kind", "lib.thing", "problem", "closed-twice", "count", 4));
        assertThat(found(window, tape)).containsExactly("WARNING early 4 3");
    }

    @Test
    void aJvmThatRanOnHadNotEndedAndAWindowBetweenSnapshotsIsBlind() {
        Tape tape = twoSites("check").snapshot(3);
        Window between = new Window(tape.time() + 100, tape.time() + 200);
        Analysis analysis = Tape.analysis(between, tape.snapshot(9).end("exit"));

        assertThat(analysis.jvms()).extracting(RecordedJvm::ending).containsExactly(Ending.RUNNING);
        assertThat(analysis.unseenInWindow()).hasSize(1);
        assertThat(Tape.analysis(new Window(tape.time() + 1, Long.MAX_VALUE), tape)
                        .jvms())
                .isEmpty();
    }

    @Test
    void jvmsWithOnePidGetNamesThatDiffer() {
        Tape[] tapes = IntStream.range(1, 5)
                .mapToObj(id -> {
                    Tape tape = new Tape("check", -id);
                    tape.events.clear();
                    return tape.pass(Duration.ofMinutes(id / 4))
                            .add("Jvm", Map.of("pid", 7, "rank", -1, "service", "store", "host", id == 1 ? "a" : "b"));
                })
                .toArray(Tape[]::new);

        assertThat(Tape.analysis(Window.ALL, tapes).jvms())
                .extracting(RecordedJvm::name)
                .hasSize(4)
                .doesNotHaveDuplicates()
                .contains("store (pid 7 on a)")
                .allMatch(name -> name.startsWith("store (pid 7 on "));
    }
}
