package io.nativescope.ledger.census;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.KindTraits;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The samples are given, not drawn: which opens a sampler picks depends on how fast the machine walks a stack. */
class CensusTest {
    private static final long OLD = 1;

    private final Sites sites = new Sites(1 << 20, null, false);
    private final Site stackless = sites.stackless("thing", KindTraits.HANDLE, null);
    private final Census census = new Census();
    private long young;

    @BeforeEach
    void letTimePass() {
        Clock.tick();
        Clock.tick();
        young = Clock.roughly();
    }

    private Site site(int line) {
        return sites.of(new StackTraceElement[] {new StackTraceElement("App", "main", "App.java", line)}, stackless);
    }

    private static Sample sample(Site site, long handles, long standsFor, long since) {
        return new Sample(site, handles, 0, standsFor - handles, 0, since);
    }

    /** A hundred samples stand for 99 more each, with a standard error of a tenth. */
    @ParameterizedTest
    @CsvSource({"9000, 9100", "0, 7030", "1000000, 12970"})
    void theCountOfHandlesWithoutARecordIsBelievedAsFarAsTheSamplesBearItOut(long counted, long live) {
        Census.Row row = census.add(new Sample(site(1), 100, 9900, 0, 0, OLD));
        census.estimate(counted, 100);

        assertThat(row.live).isEqualTo(live);
    }

    /** As when an opener was sampled thinly until its kind's count was seen to rise. */
    @Test
    void manyLightSamplesDoNotVouchForAFewHeavyOnes() {
        Census.Row row = census.add(new Sample(site(1), 3000, 30_000, 0, 0, OLD));
        census.add(new Sample(site(1), 4, 8000, 0, 0, OLD));

        census.estimate(44_000, 2000);

        assertThat(row.live).isEqualTo(47_004);
    }

    @Test
    void oldHandlesWithoutAStackGoOnlyToSitesWithOldSamples() {
        Census.Row leak = census.add(sample(site(1), 1, 64, OLD));
        Census.Row pool = census.add(sample(site(2), 100, 6400, young));
        census.add(sample(stackless, 2999, 2999, OLD));
        census.add(sample(stackless, 900, 900, young));

        census.estimate(0, 0);

        assertThat(leak.live).isEqualTo(3000);
        assertThat(pool.live).isEqualTo(1000);
    }

    /** Its few old handles alone would put a flat start before a slow leak's rise. */
    @Test
    void aSiteHasNoSettledCountUntilOneOfItsOldHandlesStandsForOthers() {
        Census.Row early = census.add(sample(site(1), 9, 9, OLD));
        census.add(sample(site(1), 1, 256, young));
        Census.Row later = census.add(sample(site(2), 1, 256, OLD));
        census.add(sample(stackless, 300, 300, OLD));

        census.estimate(0, 0);

        assertThat(early.settled).isZero();
        assertThat(later.settled).isEqualTo(301);
    }

    @Test
    void missedClosesAreHeldAgainstTheSiteThatClosesMostThoughOneWasNotCounted() {
        site(1).countOpens(7);
        site(2).countOpens(10_000);
        census.add(sample(site(1), 7, 7, OLD));
        census.add(sample(site(2), 14, 14, OLD));

        census.doubt(13, young);

        assertThat(census.rows).containsOnlyKeys(site(1));
    }

    @Test
    void whateverTheSamplesTheEstimatesAddUpToTheTruth() {
        Random random = new Random(5);
        for (int trial = 0; trial < 500; trial++) {
            Census each = new Census();
            for (int entries = random.nextInt(12); entries > 0; entries--) {
                long since = new long[] {0, OLD, young}[random.nextInt(3)];
                long handles = 1 + random.nextInt(1000);
                int line = random.nextInt(4);
                if (line == 0) {
                    each.add(sample(stackless, handles, handles, since));
                } else {
                    each.add(sample(site(line), handles, handles << random.nextInt(20), since));
                }
            }

            long total = each.live();
            each.estimate(0, 0);

            assertThat(each.rows.values().stream().mapToLong(row -> row.live).sum())
                    .isEqualTo(total);
            assertThat(each.rows.values()).allMatch(row -> row.live > 0);
        }
    }
}
