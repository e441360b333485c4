package io.nativescope.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.Runs;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GaugesTest {
    private static Map<Gauges.Series, Double> read(Overview overview, Gauges.Gauge gauge) {
        return new Gauges()
                .read(overview).stream()
                        .flatMap(deployment -> deployment.readings().entrySet().stream())
                        .filter(reading -> reading.getKey().gauge() == gauge)
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Test
    void manyLinesAndLabelsMakeFewSeriesAndTheWorstLinesAreNamed() {
        Overview overview = new Overview();
        for (int jvm = 0; jvm < Watch.MOST_JVMS; jvm++) {
            Runs run = new Runs().jvm("store", "pod.name:" + jvm + "\nrule:mine");
            for (int line = 1; line <= 50; line++) {
                run.holds(line, "App.open" + line + "(App.java:" + line + ')');
            }
            overview.statuses().put("file" + jvm, run.ends("exit").status(true));
        }

        Map<Gauges.Series, Double> sites = read(overview, Gauges.Gauge.WARNING_SITES);
        assertThat(sites)
                .hasSize((Gauges.MOST_DEPLOYMENTS + 1) * Gauges.MOST_SITES)
                .containsEntry(
                        new Gauges.Series(
                                Gauges.Gauge.WARNING_SITES,
                                Map.of(
                                        "service",
                                        "store",
                                        "label_pod_name",
                                        "0",
                                        "label_rule",
                                        "mine",
                                        "rule",
                                        "handle-leak",
                                        "site",
                                        "App.open50(App.java:50)")),
                        50.0);
        assertThat(read(overview, Gauges.Gauge.JVMS).values().stream()
                        .mapToDouble(Double::doubleValue)
                        .sum())
                .isEqualTo(Watch.MOST_JVMS);
    }

    @Test
    void aReleaseThatHasEndedBesideItsSuccessorIsNoLackOfJvms() {
        Overview overview = new Overview();
        overview.statuses()
                .put("old", new Runs().jvm("store", "version:1").ends("SIGTERM").status(false));
        assertThat(read(overview, Gauges.Gauge.JVMS).values()).containsExactly(0.0);

        overview.statuses().put("new", new Runs().jvm("store", "version:2").status(true));
        assertThat(read(overview, Gauges.Gauge.JVMS).values()).containsExactly(1.0);
    }
}
