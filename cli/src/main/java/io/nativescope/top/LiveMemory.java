package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.stack.Ranking;
import java.util.List;

/** The native memory that was live at the end, by site: libraries' blocks, direct buffers and mappings. */
public final class LiveMemory {
    private LiveMemory() {}

    public static Table table(Analysis analysis) {
        List<Holding> holdings = Measure.BYTES.holdings(analysis);
        Ranking<String> bytes = new Ranking<>();
        holdings.forEach(holding -> bytes.add(holding.label(), holding.bytes(), holding.count(), holding.stack()));
        boolean sampled =
                holdings.stream().anyMatch(holding -> holding.exactness().isEstimate());
        return new Table(
                "native-bytes",
                Measure.BYTES.title(analysis.window()) + ", by site",
                "bytes",
                "blocks",
                sampled,
                sampled ? "Sampled: the figures are estimates." : "",
                bytes.total(),
                Table.rows(bytes));
    }
}
