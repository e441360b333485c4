package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Event;
import io.nativescope.analysis.Holding;
import io.nativescope.analysis.Ranking;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Live handles beside all that were opened, by site. */
public final class Natives implements Subject {
    @Override
    public Set<String> events() {
        return Set.of();
    }

    @Override
    public void accept(Event event) {}

    @Override
    public List<Table> tables(Analysis analysis) {
        List<Holding> holdings = analysis.holdings();
        Ranking<String> live = new Ranking<>();
        Map<String, Long> opened = new HashMap<>();
        for (Holding holding : holdings) {
            String label = holding.kind() + " at " + Table.site(holding.stack());
            live.add(label, holding.live(), holding.stack());
            opened.merge(label, holding.opened(), Long::sum);
        }
        List<Table.Row> rows = live.rows().stream()
                .map(row -> new Table.Row(row.key(), row.weight(), opened.get(row.key()), row.stack()))
                .sorted(Comparator.<Table.Row>comparingLong(row -> -row.value())
                        .thenComparingLong(row -> -row.second()))
                .toList();
        boolean sampled = holdings.stream().anyMatch(Holding::estimated);
        return List.of(new Table(
                "native",
                "Live handles and pins, by site",
                "live",
                "opened",
                sampled,
                sampled ? "Sampled: the sum is exact, and each site's part is an estimate." : "",
                live.total(),
                rows));
    }
}
