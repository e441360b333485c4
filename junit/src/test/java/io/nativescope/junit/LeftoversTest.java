package io.nativescope.junit;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.files.Suppressions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LeftoversTest {
    /** What was judged is remembered for the JVM's life, so each test has a site of its own. */
    private static final AtomicInteger SITES = new AtomicInteger();

    private final int siteId = SITES.incrementAndGet();
    private String line = "AppTest.opens(AppTest.java:5)";

    private PlainEvent event(String type, Map<String, Object> fields) {
        Map<String, Object> all = new HashMap<>(fields);
        all.putAll(Map.of("jvm", 1, "siteId", siteId, "kind", "lib.thing"));
        return new PlainEvent("nativescope." + type, 0, all);
    }

    private PlainEvent handles(long live, long late) {
        return event("HandleSnapshot", Map.of("live", live, "confirmed", live, "late", late, "confirmedLate", late));
    }

    private PlainEvent usesAfterClose(long count) {
        return event("UseAfterClose", Map.of("problem", "used after close", "count", count));
    }

    private Leftovers left(PlainEvent counts, boolean all) {
        PlainEvent site = event("Site", Map.of("site", line, "stack", "lib.Lib.open(Lib.java:9)\n" + line));
        return new Leftovers(List.of(site, counts), all);
    }

    private List<String> afterTest(PlainEvent counts, boolean putOff) {
        return judge(left(counts, false), putOff);
    }

    private List<String> afterClass(PlainEvent counts) {
        return judge(left(counts, true), false);
    }

    private static List<String> judge(Leftovers left, boolean putOff) {
        List<String> warnings = left.warnings(Suppressions.NONE).stream()
                .map(finding -> finding.rule().id() + ' ' + finding.count())
                .toList();
        left.settle(putOff);
        return warnings;
    }

    @Test
    void eachHandleFailsOneTest() {
        assertThat(afterTest(handles(3, 0), false)).containsExactly("handle-leak 3");
        assertThat(afterTest(handles(3, 0), false)).isEmpty();
        assertThat(afterTest(handles(5, 0), false)).containsExactly("handle-leak 2");
        assertThat(afterClass(handles(5, 0))).isEmpty();
    }

    @Test
    void aHandleThatACleanerFreesLaterDoesNotFailAgain() {
        assertThat(afterTest(handles(3, 0), false)).containsExactly("handle-leak 3");
        assertThat(afterTest(handles(1, 2), false)).isEmpty();
        assertThat(afterTest(handles(0, 4), false)).containsExactly("handle-leak 1");
    }

    @Test
    void aLeakThatWasPutOffFailsItsClassAndNoLaterTest() {
        left(handles(2, 0), false).settle(true);

        assertThat(afterTest(handles(2, 0), false)).isEmpty();
        assertThat(afterClass(handles(2, 0))).containsExactly("handle-leak 2");
    }

    @Test
    void aWrongCallIsNeverPutOff() {
        assertThat(afterTest(usesAfterClose(1), true)).containsExactly("use-after-close 1");
        assertThat(afterClass(usesAfterClose(1))).isEmpty();
    }

    @Test
    void lookingDoesNotSettle() {
        assertThat(left(handles(1, 0), false).warnings(Suppressions.NONE)).hasSize(1);
        assertThat(afterTest(handles(1, 0), false)).containsExactly("handle-leak 1");
    }

    @Test
    void anInitialiserMayKeepAHandleButNotUseAClosedOne() {
        line = "App.<clinit>(App.java:5)";

        assertThat(afterTest(handles(1, 0), false)).isEmpty();
        assertThat(afterTest(usesAfterClose(1), false)).containsExactly("use-after-close 1");
    }
}
