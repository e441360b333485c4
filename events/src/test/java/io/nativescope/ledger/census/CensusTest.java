package io.nativescope.ledger.census;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.KindTraits;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The samples are given, not drawn: which opens a sampler picks depends on how fast the machine walks a stack. */
class CensusTest {
    private static final long OLD = 1;

    private final Sites sites = new Sites(bytes -> true, false);
    private final Site unsampled = sites.stackless("thing", KindTraits.HANDLE, null);
    private final Census census = new Census(sites, sites.stackless("thing", KindTraits.HANDLE, null));
    private long young;

    @BeforeEach
    void letTimePass() {
        Clock.tick();
        Clock.tick();
        young = Clock.timeOfOpen(0);
    }

    private Site site(int line) {
        return sites.of(new StackTraceElement[] {new StackTraceElement("App", "main", "App.java", line)}, unsampled);
    }

    @Test
    void oldHandlesWithoutAStackGoOnlyToSitesWithOldSamples() {
        Census.Row leak = census.add(site(1).id(), 1, 64, OLD, null);
        Census.Row pool = census.add(site(2).id(), 100, 6400, young, null);
        census.add(unsampled.id(), 2999, 2999, OLD, null);
        census.add(unsampled.id(), 900, 900, young, null);

        census.shareOutUnsampled();

        assertThat(leak.live()).isEqualTo(3000);
        assertThat(pool.live()).isEqualTo(1000);
    }

    /** Its few old handles alone would put a flat start before a slow leak's rise. */
    @Test
    void aSiteHasNoSettledCountUntilOneOfItsOldHandlesStandsForOthers() {
        Census.Row early = census.add(site(1).id(), 9, 9, OLD, null);
        census.add(site(1).id(), 1, 256, young, null);
        Census.Row later = census.add(site(2).id(), 1, 256, OLD, null);
        census.add(unsampled.id(), 300, 300, OLD, null);

        census.shareOutUnsampled();

        assertThat(early.settled).isZero();
        assertThat(later.settled).isEqualTo(301);
    }

    @Test
    void whateverTheSamplesTheEstimatesAddUpToTheTruth() {
        Random random = new Random(5);
        for (int trial = 0; trial < 500; trial++) {
            Census each = new Census(sites, unsampled);
            for (int entries = random.nextInt(12); entries > 0; entries--) {
                long since = new long[] {0, OLD, young}[random.nextInt(3)];
                long handles = 1 + random.nextInt(1000);
                int line = random.nextInt(4);
                if (line == 0) {
                    each.add(unsampled.id(), handles, handles, since, null);
                } else {
                    each.add(site(line).id(), handles, handles << random.nextInt(20), since, null);
                }
            }

            each.shareOutUnsampled();

            assertThat(each.rows().values().stream().mapToLong(Census.Row::live).sum())
                    .isEqualTo(each.live());
            assertThat(each.rows().values()).allMatch(row -> row.live() > 0);
        }
    }
}
