package io.nativescope.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.lang.ref.Cleaner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
    private static final long ROOMY = 64 << 20;

    /** The plain map has each live handle's references. From the fourth seed on, the handles are objects. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void agreesWithAPlainMapOnRandomCalls(long seed) {
        Library library = new Library(Mode.PRODUCTION, seed % 2 == 0 ? ROOMY : 1 << 20);
        HandleSpace otherCopy = library.ledger.space();
        Random random = new Random(seed);
        long stride = new long[] {1, 64, 1L << 40}[(int) (seed % 3)];
        List<Object> objects = Stream.generate(Object::new).limit(3000).toList();
        Map<Integer, Integer> references = new HashMap<>();
        long opened = 0;
        for (int step = 0; step < 60_000; step++) {
            int which = random.nextInt(objects.size());
            Object object = seed > 3 ? objects.get(which) : null;
            // Objects' hashes collide.
            long id = (object != null ? which / 2 : which - 100) * stride;
            // The mix changes, so that the number of handles rises and falls.
            int action = random.nextInt(step / 15_000 % 2 == 0 ? 4 : 20);
            if (action < 2) {
                library.space.open(id, object, library.opener, action == 0);
                opened += references.containsKey(which) ? 0 : 1;
                references.merge(which, 1, (count, one) -> action == 0 ? count + one : count);
            } else {
                assertThat(library.close(id, object)).isEqualTo(references.containsKey(which));
                references.computeIfPresent(which, (key, count) -> count == 1 ? null : count - 1);
            }
            Handle known = library.space.find(id, object, library.kinds);
            assertThat(known != null && known.isCounted() ? known.references() : 0)
                    .isEqualTo(references.getOrDefault(which, 0));
            assertThat(otherCopy.find(id, object, library.kinds)).isNull();
            if (step % 1000 == 999) {
                assertThat(library.totals().opened()).isEqualTo(opened);
                assertThat(library.liveSites().stream()
                                .mapToLong(site -> site.row().live)
                                .sum())
                        .isEqualTo(library.totals().live())
                        .isEqualTo(references.size());
            }
        }
    }

    @Test
    void countsStayExactWhileOtherThreadsCloseDuringAView() {
        Library library = new Library(Mode.PRODUCTION, ROOMY);
        CompletableFuture<Void> work = CompletableFuture.runAsync(() -> LongStream.range(0, 400_000)
                .parallel()
                .forEach(id -> {
                    library.open(id);
                    assertThat(id % 1000 == 0 || library.close(id, null)).isTrue();
                }));
        while (!work.isDone()) {
            library.ledger.view();
        }
        work.join();

        assertThat(library.totals())
                .extracting(LedgerView.KindTotals::opened, LedgerView.KindTotals::live)
                .containsExactly(400_000L, 400L);
    }

    @Test
    void aHandleThatACleanerFreesDuringAViewIsCountedOnce() {
        Library library = new Library(Mode.CHECK, ROOMY);
        int handles = 20_000;
        LongStream.range(0, handles).forEach(library::open);
        CompletableFuture<Void> cleaned = new CompletableFuture<>();
        Cleaner.create().register(new Object(), () -> {
            LongStream.range(0, handles).forEach(id -> library.close(id, null));
            cleaned.complete(null);
        });
        System.gc();
        do {
            assertThat(library.ledger.view().sites().stream()
                            .mapToLong(site -> site.row().live + site.late().live)
                            .sum())
                    .isEqualTo(handles);
        } while (!cleaned.isDone());

        assertThat(library.ledger.view().sites().stream()
                        .mapToLong(site -> site.late().live)
                        .sum())
                .isEqualTo(handles);
    }

    @Test
    void aBusyOpenerIsSampledUntilItsCountRisesAndThenItsLeakIsCounted() {
        Library library = new Library(Mode.PRODUCTION, ROOMY);
        library.becomeSampled();
        long before = library.totals().opened();
        library.beBusy();
        assertThat(library.totals())
                .extracting(LedgerView.KindTotals::opened, LedgerView.KindTotals::live)
                .containsExactly(before + 50_000, 0L);

        LongStream.range(1, 21).forEach(library::open);
        library.ledger.review();
        library.ledger.review();

        assertThat(library.beBusy()).isEqualTo(50_000);
        assertThat(LongStream.range(21, 101).mapToObj(library::open)).doesNotContainNull();
        assertThat(library.totals().live()).isBetween(80L, 100L);
    }

    @Test
    void repeatedClosesCannotHideALeak() {
        Library library = new Library(Mode.PRODUCTION, ROOMY);
        library.becomeSampled();
        for (int second = 0; second < 2; second++) {
            LongStream.range(1, 21).forEach(id -> library.close(-1, null));
            library.ledger.review();
        }

        assertThat(library.beBusy()).isEqualTo(50_000);
    }

    @Test
    void anOverloadThatCallsAnotherCountsOnce() {
        Library library = new Library(Mode.PRODUCTION, ROOMY);
        CallSampler outer = library.opener.forAnOverload();
        library.becomeSampled();
        long before = library.totals().opened();
        for (long id = 1; id <= 10_000; id++) {
            library.open(id % 3);
            library.space.open(id % 3, null, outer, false);
            library.close(id % 3, null);
        }

        assertThat(library.totals())
                .extracting(LedgerView.KindTotals::opened, LedgerView.KindTotals::live)
                .containsExactly(before + 10_000, 0L);
    }

    @Test
    void aFullLedgerSamplesTheLargestSiteAloneAndRecovers() {
        Library library = new Library(Mode.CHECK, 1 << 20);
        library.open(-1);
        for (long id = 0; id < 100_000; id++) {
            library.open(id);
        }
        library.open(-2);

        assertThat(library.ledger.bytes()).isLessThanOrEqualTo(1 << 20);
        assertThat(library.ledger.coverage.entries()).containsKey("handles");
        List<LedgerView.SiteCounts> sites = library.liveSites();
        // Once in some hundred runs the count is not borne out by the samples, and is a little off.
        assertThat(sites.get(0).row().live).isBetween(93_000L, 107_000L);
        assertThat(sites.stream().skip(1).map(site -> site.row().confirmed)).containsExactly(1L, 1L);

        LongStream.range(-2, 100_000).forEach(id -> library.close(id, null));
        library.ledger.review();
        assertThat(library.totals().live()).isZero();
        assertThat(sites.get(0).site().thinning).isZero();
    }

    @Test
    void unusedSitesAreGivenBackAndThoseInUseStay() {
        Library library = new Library(Mode.CHECK, 1 << 20);
        Site kept = library.open(1).site;
        for (int path = 0; path < 4096; path++) {
            branch(library, path, 12);
        }

        assertThat(library.open(2).site.hasStack()).isTrue();
        assertThat(kept.isRetired()).isFalse();
        assertThat(library.ledger.sites.bytes()).isLessThan(300 << 10);
        assertThat(library.ledger.coverage.entries()).isEmpty();
    }

    private static void branch(Library library, int path, int depth) {
        if (depth == 0) {
            assertThat(library.open(7).site.hasStack()).isTrue();
            library.close(7, null);
        } else if (path % 2 == 0) {
            branch(library, path / 2, depth - 1);
        } else {
            branch(library, path / 2, depth - 1);
        }
    }

    @Test
    void missedClosesCastDoubtOnAsManyHandlesAtTheSiteThatClosesMost() {
        Library library = new Library(Mode.CHECK, ROOMY);
        LongStream.range(0, 5).forEach(library::open);
        LongStream.range(100, 200).forEach(library::open);
        LongStream.range(108, 200).forEach(id -> library.close(id, null));
        library.kind.missedCloses += 8;

        assertThat(library.liveSites()).extracting(site -> site.row().live).containsExactly(5L);
    }

    @Test
    void anIdThatIsGivenOutAgainBeforeItsCloseReturnsIsANewHandle() {
        Library library = new Library(Mode.CHECK, ROOMY);
        Handle first = library.open(7);
        library.space.addClosing(first, +1);
        // Another thread, through two overloads.
        Handle second = library.open(7);

        assertThat(library.open(7)).isSameAs(second).isNotSameAs(first);
        assertThat(library.space.release(first, false)).isFalse();
        assertThat(library.totals())
                .extracting(LedgerView.KindTotals::opened, LedgerView.KindTotals::live)
                .containsExactly(2L, 1L);
    }

    @Test
    void anArenaThatGrowsSlowlyOutstaysManySmallOnes() {
        Library library = new Library(Mode.CHECK, 1 << 20);
        Kind kind = library.ledger.kind("test.segment", "", "", KindTraits.of(KindTraits.Family.SEGMENT));
        CallSampler opener = library.ledger.opener(kind, "Arena", "allocate");
        for (int i = 0; i < 50_000; i++) {
            library.space.allocate(i < 3 || i % 500 == 0 ? library : new Object(), opener, 1);
        }

        assertThat(library.totals().live()).isEqualTo(102);
    }

    @Test
    void twoReportedKindsOfOneNameAreOneKind() {
        Ledger ledger = new Ledger(Mode.CHECK, ROOMY);
        new ReportedKind(ledger, "a.Library", "a.thing", "thing", "").opened(7, null, 0);
        new ReportedKind(ledger, "a.Library", "a.thing", "thing", "").closed(7);

        assertThat(ledger.view().kinds())
                .extracting(LedgerView.KindTotals::live)
                .containsExactly(0L);
    }
}
