package io.nativescope.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.files.BadInput;
import io.nativescope.files.Suppressions;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FirstFingerprintsTest {
    /** A site that left handles open. Frames are written as {@code Class.method:line}, from the site outwards. */
    private record Leak(long count, List<String> frames) {
        List<Frame> stack() {
            return Stream.concat(Stream.of("watched.Api.open:9"), frames.stream())
                    .map(frame -> Frames.parse(frame.replaceFirst(":(\\d+)", "(File.java:$1)")))
                    .toList();
        }
    }

    private static Leak leak(long count, String frames) {
        return new Leak(count, List.of(frames.split(" ")));
    }

    /** Version 1 blamed the first frame outside the watched library's package. */
    private static Baseline baseline(Leak... leaks) throws BadInput {
        List<Object> findings = new ArrayList<>();
        for (Leak leak : leaks) {
            List<Baseline.Site> stack = leak.stack().stream()
                    .map(frame -> new Baseline.Site(frame.type(), frame.method(), frame.file(), frame.line()))
                    .toList();
            findings.add(Map.of(
                    "fingerprint",
                    "old" + findings.size(),
                    "rule",
                    "handle-leak",
                    "severity",
                    "warning",
                    "kind",
                    "thing",
                    "count",
                    leak.count(),
                    "stack",
                    stack,
                    "site",
                    stack.stream()
                            .filter(frame -> !frame.type().startsWith("watched."))
                            .findFirst()
                            .orElseThrow()));
        }
        return Baseline.parse("b.json", new Gson().toJson(Map.of("schema", 1, "findings", findings)));
    }

    private static Verdict judge(Baseline baseline, Leak... leaks) {
        Analysis analysis = new Analysis(List.of("App"), Window.ALL);
        try (Source source = analysis.source()) {
            add(source, "Jvm", Map.of("mode", "check", "rank", -1));
            for (int id = 0; id < leaks.length; id++) {
                List<String> stack =
                        leaks[id].stack().stream().map(Frame::toString).toList();
                long live = leaks[id].count();
                add(source, "Site", Map.of("siteId", id, "site", stack.get(1), "stack", String.join("\n", stack)));
                add(source, "HandleSnapshot", Map.of("siteId", id, "kind", "thing", "live", live, "confirmed", live));
            }
            add(source, "ChunkEnd", Map.of("ending", "exit"));
        }
        return new Gate(baseline, Suppressions.NONE, Gate.FailOn.WARNING)
                .judge(analysis.report(Thresholds.DEFAULT), List.of(), List.of());
    }

    private static void add(Source source, String type, Map<String, Object> fields) {
        Map<String, Object> all = new HashMap<>(fields);
        all.put("jvm", 1);
        source.accept(new PlainEvent("nativescope." + type, 0, all));
    }

    private static List<String> standings(Verdict verdict) {
        return verdict.findings().stream()
                .map(judged -> judged.finding().count() + " " + judged.standing())
                .toList();
    }

    @Test
    void aLeakInALibraryStaysKnownWhenLinesMoveAndAnotherCallerIsNew() throws BadInput {
        Verdict verdict = judge(
                baseline(leak(41, "lib.A.decode:5 App.lambda$load$0:18 App.main:3")),
                leak(41, "lib.A.decode:7 App.lambda$load$2:118 App.main:30"),
                leak(1, "lib.A.decode:7 App.save:140 App.main:31"));

        assertThat(standings(verdict)).containsExactly("1 NEW", "41 KNOWN");
        assertThat(verdict.fixed()).isEmpty();
    }

    @Test
    void aSecondLineWithTheSameCallIsNewThoughItHasTheOldLinesNumber() throws BadInput {
        Verdict verdict = judge(
                baseline(leak(41, "lib.A.decode:5 App.load:18")),
                leak(41, "lib.A.decode:5 App.load:12"),
                leak(2, "lib.A.decode:5 App.load:18"));

        assertThat(standings(verdict)).containsExactly("2 NEW", "41 KNOWN");
    }

    @Test
    void oneOfTwoLinesIsFixedAndTheOtherKeepsItsOwnCount() throws BadInput {
        Verdict verdict = judge(
                baseline(leak(3, "lib.A.decode:5 App.load:18"), leak(90, "lib.A.decode:5 App.load:19")),
                leak(90, "lib.A.decode:5 App.load:15"));

        assertThat(standings(verdict)).containsExactly("90 KNOWN");
        assertThat(verdict.fixed()).extracting(Baseline.Entry::count).containsExactly(3L);
    }

    @Test
    void callersThatWereOneFindingShareItsCount() throws BadInput {
        String deep = "lib.A.a:1 lib.A.b:2 lib.A.c:3 ";
        Baseline baseline = baseline(leak(30, deep + "App.load:18"));

        assertThat(standings(judge(baseline, leak(20, deep + "App.load:28"), leak(10, deep + "App.save:38"))))
                .containsExactly("20 KNOWN", "10 KNOWN");
        assertThat(standings(judge(baseline, leak(30, deep + "App.load:28"), leak(20, deep + "App.save:38"))))
                .containsExactly("30 GROWN", "20 GROWN");
    }

    @Test
    void pathsThroughALibraryThatWereSeveralFindingsAddUp() throws BadInput {
        Verdict verdict = judge(
                baseline(leak(20, "lib.A.a:1 lib.A.b:2 App.load:18"), leak(20, "lib.A.a:1 lib.A.c:3 App.load:18")),
                leak(20, "lib.A.a:1 lib.A.b:2 App.load:28"),
                leak(20, "lib.A.a:1 lib.A.c:3 App.load:28"));

        assertThat(standings(verdict)).containsExactly("40 KNOWN");
        assertThat(verdict.fixed()).isEmpty();
    }

    @Test
    void aLibrarysOwnTestIsFoundUnderTheFrameThatWasBlamedThenAndACallbackIsNot() throws BadInput {
        Verdict verdict = judge(
                baseline(leak(5, "watched.Suite.run:4 Runner.main:8")),
                leak(5, "watched.Suite.run:14 Runner.main:9"),
                leak(1, "App.callback:2 watched.Suite.run:20 Runner.main:9"));

        assertThat(standings(verdict)).containsExactly("1 NEW", "5 KNOWN");
    }

    @Test
    void aFindingThatBothVersionsNameAlikeIsNewOnAnotherLine() throws BadInput {
        Verdict verdict = judge(baseline(leak(5, "App.load:18")), leak(5, "App.load:19"));

        assertThat(standings(verdict)).containsExactly("5 NEW");
        assertThat(verdict.fixed()).hasSize(1);
    }
}
