package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.jvm.SiteBlocks;
import io.nativescope.analysis.jvm.SiteHandles;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The native memory that was live at the end: libraries' blocks, direct buffers and mappings. */
public final class LiveMemory {
    /**
     * What one Java stack and one native stack hold.
     *
     * @param what the library that allocated, or the kind of handle
     */
    public record Holding(String what, Stack stack, List<NativeFrame> nativeStack, long bytes, long blocks) {}

    private final List<Holding> holdings = new ArrayList<>();
    private boolean sampled;

    public LiveMemory(Analysis analysis) {
        for (SiteBlocks site : analysis.blocksBySite()) {
            site.shares()
                    .forEach(share -> holdings.add(new Holding(
                            site.library(), site.stack(), share.nativeStack(), share.bytes(), share.blocks())));
            sampled |= site.estimated();
        }
        // The memory behind other handles is among the blocks already.
        for (SiteHandles site : analysis.handlesBySite()) {
            if (site.collectable() && site.bytes() > 0) {
                holdings.add(new Holding(site.kind(), site.stack(), List.of(), site.bytes(), site.live()));
                sampled |= site.estimated();
            }
        }
    }

    public List<Holding> holdings() {
        return holdings;
    }

    public Table table() {
        Ranking<String> bytes = new Ranking<>();
        Map<String, Long> blocks = new HashMap<>();
        for (Holding holding : holdings) {
            String label = holding.what()
                    + (holding.stack().frames().isEmpty()
                            ? ", from many places"
                            : " at " + Table.site(holding.stack()));
            bytes.add(label, holding.bytes(), holding.stack());
            blocks.merge(label, holding.blocks(), Long::sum);
        }
        List<Table.Row> rows = bytes.rows().stream()
                .map(row -> new Table.Row(row.key(), row.weight(), blocks.get(row.key()), row.stack()))
                .toList();
        return new Table(
                "native-bytes",
                "Live native memory, by site",
                "bytes",
                "blocks",
                sampled,
                sampled ? "Sampled: the figures are estimates." : "",
                bytes.total(),
                rows);
    }
}
