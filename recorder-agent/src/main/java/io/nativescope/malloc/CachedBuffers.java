package io.nativescope.malloc;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.HandleStore;
import io.nativescope.ledger.sites.Site;
import java.util.Map;

/** Counts among the direct buffers those that the JDK keeps for its threads' I/O, where only their blocks are seen. */
final class CachedBuffers implements HandleStore {
    static final String KIND = "nio.direct-buffer";

    private volatile Map<Site, Blocks> bySite = Map.of();

    void set(Map<Site, Blocks> latest) {
        bySite = latest;
    }

    @Override
    public long live() {
        long live = 0;
        for (Blocks blocks : bySite.values()) {
            live += blocks.count;
        }
        return live;
    }

    @Override
    public void count(Census census) {
        census.addTotals(live(), 0);
        bySite.forEach((site, blocks) -> {
            long since = Math.max(1, Clock.now() - 1000 * blocks.oldestSeconds);
            census.add(site.id(), blocks.count, blocks.count, since, null).addSize(blocks.count, blocks.bytes);
        });
    }
}
