package io.nativescope.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Series;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Replays figures from the recordings of {@code scripts/test-servers}, and judges after each snapshot. The columns are fields of the
 * events, with sizes in kilobytes.
 */
class ServerSeriesTest {
    private static List<Map<String, Long>> rows(String name) throws IOException {
        try (InputStream in = ServerSeriesTest.class.getResourceAsStream("/servers/" + name + ".csv")) {
            List<String[]> lines = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.split(","))
                    .toList();
            String[] columns = lines.get(0);
            return lines.stream()
                    .skip(1)
                    .map(cells -> IntStream.range(0, columns.length)
                            .boxed()
                            .collect(Collectors.toMap(i -> columns[i], i -> Long.valueOf(cells[i]))))
                    .toList();
        }
    }

    /** Cassandra flushes its memtable twice, and Tomcat compiles each new deployment. */
    @ParameterizedTest
    @ValueSource(strings = {"broker", "cassandra", "spark", "tomcat", "webflux"})
    void aHealthyServersAccountNeverWarnsInHalfAnHour(String server) throws IOException {
        Tape tape = new Tape("production", 0);
        long start = tape.time();
        List<Map<String, Long>> rows = rows(server + "-memory");
        assertThat(rows).hasSizeGreaterThan(150);
        for (Map<String, Long> row : rows) {
            long second = row.remove("second");
            row.replaceAll((field, value) -> List.of("threads", "pooledThreads").contains(field) ? value : value << 10);
            tape.pass(Duration.ofMillis(start + 1000 * second - tape.time())).add("Memory", Map.copyOf(row));

            assertThat(Tape.findings(tape))
                    .as("after " + second + " s")
                    .noneMatch(finding -> finding.severity() == Severity.WARNING);
        }
    }

    /** The leak begins at second 0. */
    @ParameterizedTest
    @ValueSource(strings = {"streams", "webflux"})
    void handlesAreNamedWithinAMinuteOfTheirLeakAndNotBefore(String server) throws IOException {
        Series live = new Series();
        List<Long> named = new ArrayList<>();
        for (Map<String, Long> row : rows(server + "-handles")) {
            long time = 1000 * (row.get("second") + 3600);
            live.add(time, row.get("live"));
            Growth.findInCounts(live, time, LeakRule.MIN_GROWTH.byDefault(), 10_000)
                    .ifPresent(growth -> named.add(row.get("second")));
        }

        assertThat(named).isNotEmpty();
        assertThat(named.get(0)).isBetween(1L, 60L);
    }
}
