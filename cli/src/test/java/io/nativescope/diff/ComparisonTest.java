package io.nativescope.diff;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.Runs;
import io.nativescope.top.Measure;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static Runs run() {
        return new Runs().jvm("", "");
    }

    private static String at(String method, int line) {
        return "App." + method + "(App.java:" + line + ')';
    }

    /** Each as "change line before after". */
    private static List<String> changes(Runs before, Runs after) {
        Comparison both =
                new Comparison(Side.of("before", before.analysis(), 0), Side.of("after", after.analysis(), 0));
        return SiteChanges.of(Measure.HANDLES, both).sites().stream()
                .map(site -> site.change() + " "
                        + site.largest().stack().lead().orElseThrow().line() + ' ' + site.before() + ' ' + site.after())
                .toList();
    }

    @Test
    void howeverLinesMoveOnlyTheCallThatWasAddedIsNew() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            Runs before = run();
            Runs after = run();
            int sites = 1 + random.nextInt(12);
            int added = random.nextInt(sites);
            int line = 10;
            int shift = 1 + random.nextInt(50);
            int addedLine = 0;
            for (int site = 0, method = 0; site < sites; site++) {
                method += random.nextInt(3) / 2;
                line += 1 + random.nextInt(5);
                shift += random.nextInt(4);
                if (site == added) {
                    addedLine = line + shift++;
                    after.holds(7, at("lambda$m" + method + "$1", addedLine), at("main", 700 + method));
                }
                long live = 100 + random.nextInt(1000);
                before.holds(live, at("lambda$m" + method + "$0", line), at("main", 500 + method));
                after.holds(live, at("lambda$m" + method + "$1", line + shift), at("main", 700 + method));
            }

            assertThat(changes(before, after)).as("seed " + seed).containsExactly("NEW " + addedLine + " 0 7");
            assertThat(changes(after, before)).as("seed " + seed).containsExactly("GONE " + addedLine + " 7 0");
        }
    }

    @Test
    void linesAboveOneThatHasStayedAreNotTakenToHaveMoved() {
        Runs before = run().holds(50, at("open", 10), at("main", 40));
        Runs after = run().holds(5, at("open", 10), at("main", 40)).holds(50, at("open", 12), at("main", 40));

        assertThat(changes(before, after)).containsExactly("NEW 12 0 50", "SMALLER 10 50 5");
    }

    @Test
    void sidesWithDifferentNumbersOfJvmsAreComparedByTheirMeans() {
        Runs before = run().holds(100, at("open", 10)).jvm("", "").holds(300, at("open", 10));

        assertThat(changes(before, run().holds(200, at("open", 10)))).isEmpty();
        assertThat(changes(before, run().holds(260, at("open", 10)))).containsExactly("LARGER 10 200 260");
    }

    @Test
    void whatSamplingCanExplainIsNoChange() {
        Runs before = run().holds(10_000, 100, at("open", 10));

        assertThat(changes(before, run().holds(12_000, 120, at("open", 10)))).isEmpty();
        assertThat(changes(before, run().holds(20_000, 200, at("open", 10)))).containsExactly("LARGER 10 10000 20000");
    }
}
