package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.jvm.SiteHandles;
import io.nativescope.analysis.stack.Ranking;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Live handles beside all that were opened, by site. */
public final class LiveHandles implements Subject {

    @Override
    public List<Table> tables(Analysis analysis) {
        List<SiteHandles> sites = analysis.handlesBySite();
        Ranking<String> live = new Ranking<>();
        Map<String, Long> opened = new HashMap<>();
        for (SiteHandles site : sites) {
            String label = site.kind() + " at " + Table.siteOrRecorder(site.stack());
            live.add(label, site.live(), site.stack());
            opened.merge(label, site.opened(), Long::sum);
        }
        List<Table.Row> rows = live.rows().stream()
                .map(row -> new Table.Row(row.key(), row.weight(), opened.get(row.key()), row.stack()))
                .filter(row -> row.value() + row.second() > 0)
                .sorted(Comparator.<Table.Row>comparingLong(row -> -row.value())
                        .thenComparingLong(row -> -row.second()))
                .toList();
        boolean sampled = sites.stream().anyMatch(site -> site.exactness().isEstimate());
        return List.of(new Table(
                "native",
                analysis.window().hasStart()
                        ? "Handles and pins gained in the window, by site"
                        : "Live handles and pins, by site",
                "live",
                "opened",
                sampled,
                sampled ? "Sampled: the sum is exact, and each site's part is an estimate." : "",
                live.total(),
                rows));
    }
}
