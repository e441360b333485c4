package io.nativescope.ledger;

import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sites.Site;
import java.util.List;
import java.util.Map;

/**
 * The ledger at one moment. Taking a view changes no count, so any number of readers may.
 *
 * @param kinds those that are counted in handles, and of which one has been opened
 * @param sites those at which something has been opened, or is live
 * @param bytes the heap that the ledger takes
 */
public record LedgerView(
        List<KindTotals> kinds,
        List<SiteCounts> sites,
        List<Fault> faults,
        Map<String, Coverage.Entry> coverage,
        long bytes) {
    /** {@link io.nativescope.events.HandleTotalEvent} describes the counts. */
    public record KindTotals(Kind kind, long opened, long live, long untracked, long closedUnseen) {}

    /** One site's live things, and the handles that a cleaner or a finalizer freed. */
    public record SiteCounts(Site site, long opened, Census.Row row, Census.Row late) {
        static SiteCounts of(Site site, Census.Row row, Census.Row late) {
            return new SiteCounts(site, Math.max(site.opened(), row.live + late.live), row, late);
        }

        public static SiteCounts empty(Site site) {
            return of(site, new Census.Row(), new Census.Row());
        }

        public boolean isEmpty() {
            return row.live + late.live == 0;
        }

        public long oldestMillis() {
            return Math.max(0, Clock.now() - row.oldest);
        }
    }
}
