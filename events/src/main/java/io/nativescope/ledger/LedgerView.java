package io.nativescope.ledger;

import io.nativescope.events.FaultEvent;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.sites.Site;
import io.nativescope.terms.KindTraits;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The ledger at one moment. Taking a view changes no count, so any number of readers may.
 *
 * @param kinds those of which a handle has been opened
 * @param sites those at which a handle has been opened
 * @param bytes the heap that the ledger takes
 */
public record LedgerView(
        List<KindTotals> kinds,
        List<SiteCounts> sites,
        List<Fault> faults,
        Map<String, Coverage.Entry> coverage,
        long bytes) {

    /** {@code untracked} are the live handles for which there was no room, and {@code closedUnseen} those that were closed but not seen to open. */
    public record KindTotals(
            String name,
            String noun,
            String advice,
            KindTraits traits,
            long opened,
            long live,
            long untracked,
            long closedUnseen) {}

    /** One site's handles. {@link io.nativescope.events.HandleSnapshotEvent} describes the counts. */
    public record SiteCounts(
            Site site,
            long opened,
            long live,
            long confirmed,
            long settled,
            long lost,
            long forgotten,
            long late,
            long confirmedLate,
            long liveSize,
            long lateSize,
            long oldestMillis,
            List<String> examples) {

        /** {@code late} counts the handles that a cleaner or a finalizer freed. */
        static SiteCounts of(Site site, Census.Row live, Census.Row late) {
            return new SiteCounts(
                    site,
                    Math.max(site.opened(), live.live() + late.live()),
                    live.live(),
                    live.confirmed(),
                    live.settled(),
                    live.lost(),
                    live.forgotten(),
                    late.live(),
                    late.confirmed(),
                    live.size(),
                    late.size(),
                    Math.max(0, Clock.now() - live.oldest()),
                    List.copyOf(live.examples()));
        }

        public static SiteCounts empty(Site site) {
            return of(site, new Census.Row(), new Census.Row());
        }
    }

    /** One problem at one site. {@code type} makes the event that records it, and {@code story} may be null. */
    public record Fault(Supplier<FaultEvent> type, Site site, String problem, String detail, long count, Story story) {}
}
