package io.nativescope.ledger.output;

import io.nativescope.events.HandleHistoryEvent;
import io.nativescope.ledger.sites.Site;
import java.util.StringJoiner;

/** A site's live count over its whole life, in a fixed number of slices that widen as time goes on. */
final class History {
    private static final int SLICES = 32;

    private final long start;
    private final int[] lows = new int[SLICES];
    private final int[] highs = new int[SLICES];
    private long slice = 128;
    private int used;
    private int last;

    History(long start) {
        this.start = start;
    }

    void add(long time, long live) {
        while ((time - start) / slice >= SLICES) {
            widen();
        }
        int index = (int) ((time - start) / slice);
        for (; used < index; used++) {
            lows[used] = last;
            highs[used] = last;
        }
        last = (int) Math.min(live, Integer.MAX_VALUE);
        lows[index] = used > index ? Math.min(lows[index], last) : last;
        highs[index] = used > index ? Math.max(highs[index], last) : last;
        used = index + 1;
    }

    void write(Site site, long now) {
        StringJoiner ranges = new StringJoiner(" ");
        for (int i = 0; i < used; i++) {
            ranges.add(lows[i] + "-" + highs[i]);
        }
        HandleHistoryEvent event = new HandleHistoryEvent();
        event.siteId = site.id;
        event.span = now - start;
        event.slice = slice;
        event.ranges = ranges.toString();
        event.commit();
    }

    private void widen() {
        for (int i = 0; i < used; i += 2) {
            int partner = Math.min(i + 1, used - 1);
            lows[i / 2] = Math.min(lows[i], lows[partner]);
            highs[i / 2] = Math.max(highs[i], highs[partner]);
        }
        used = (used + 1) / 2;
        slice *= 2;
    }
}
