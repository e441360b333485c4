package io.nativescope.malloc;

import io.nativescope.events.BlockSnapshotEvent;
import io.nativescope.events.NativeStackEvent;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.output.History;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** Writes each site's blocks to JFR. A chunk's first census is complete, and later ones are changes. */
final class BlockEvents {
    private static final int NATIVE_STACKS = 8;

    /** What was last written of a site. */
    private static final class Written {
        String library;
        History history;
        long bytes;
        long lostBytes;
    }

    private final Sites sites;
    private final Map<Site, Written> written = new HashMap<>();
    private final Map<Long, Integer> stackIds = new HashMap<>();
    private final Set<Long> stacksInChunk = new HashSet<>();
    private long census;
    private volatile boolean chunkIsNew;

    BlockEvents(Sites sites) {
        this.sites = sites;
    }

    void beginChunk() {
        chunkIsNew = true;
    }

    void write(Map<Site, Blocks> live, Function<CensusRow, String> library, boolean all) {
        boolean first = chunkIsNew;
        chunkIsNew = false;
        if (first) {
            stacksInChunk.clear();
        }
        census++;
        long now = Clock.now();
        live.forEach((site, blocks) -> written.computeIfAbsent(
                site, key -> begin(library.apply(blocks.first()), now - 1000 * blocks.oldestSeconds)));

        Blocks none = new Blocks();
        written.forEach((site, before) -> {
            Blocks blocks = live.getOrDefault(site, none);
            if (first && blocks.bytes > 0) {
                before.history.write(site, now);
            }
            before.history.add(now, blocks.bytes >> 10);
            if (blocks.bytes != before.bytes || blocks.lostBytes != before.lostBytes || all && blocks.bytes > 0) {
                before.bytes = blocks.bytes;
                before.lostBytes = blocks.lostBytes;
                write(site, before.library, blocks, all);
            }
        });
    }

    private static Written begin(String library, long start) {
        Written written = new Written();
        written.library = library;
        written.history = new History(start);
        return written;
    }

    private void write(Site site, String library, Blocks blocks, boolean complete) {
        sites.write(site);
        BlockSnapshotEvent event = new BlockSnapshotEvent();
        event.census = census;
        event.complete = complete;
        event.kind = site.kind();
        event.siteId = site.id();
        event.site = site.line();
        event.library = library;
        event.blocks = (int) Math.min(blocks.count, Integer.MAX_VALUE);
        event.bytes = blocks.bytes;
        event.footprint = blocks.footprint;
        event.samples = blocks.samples;
        event.calls = blocks.calls;
        event.oldestAge = 1000 * blocks.oldestSeconds;
        event.lostBlocks = blocks.lostBlocks;
        event.lostBytes = blocks.lostBytes;
        event.losses = blocks.losses;
        event.losingCalls = blocks.losingCalls;
        event.collectable = blocks.collectable;
        event.nativeStacks = nativeStacks(blocks, site == site.unsampled());
        event.commit();
    }

    /** Stacks that hold a hundredth of a site are not worth their room. Nor are those of a library's small change. */
    private String nativeStacks(Blocks blocks, boolean isRest) {
        List<CensusRow> rows = new ArrayList<>(blocks.rows);
        rows.sort((a, b) -> a.lostBytes() != b.lostBytes()
                ? Long.compare(b.lostBytes(), a.lostBytes())
                : Long.compare(b.bytes(), a.bytes()));
        StringJoiner text = new StringJoiner(" ");
        for (int i = 0; i < Math.min(rows.size(), NATIVE_STACKS); i++) {
            CensusRow row = rows.get(i);
            boolean worthIt = isRest ? row.bytes() >= 1 << 20 : i == 0 || 100 * row.bytes() >= blocks.bytes;
            if (worthIt && row.trace() != 0) {
                text.add(stackId(row) + ":" + row.bytes() + ':' + row.blocks());
            }
        }
        return text.toString();
    }

    private int stackId(CensusRow row) {
        int id = stackIds.computeIfAbsent(row.traceHash(), key -> stackIds.size());
        if (stacksInChunk.add(row.traceHash())) {
            NativeStackEvent event = new NativeStackEvent();
            event.stackId = id;
            event.frames = new String(MallocHooks.nativeStack(row.trace()), StandardCharsets.UTF_8);
            event.commit();
        }
        return id;
    }
}
