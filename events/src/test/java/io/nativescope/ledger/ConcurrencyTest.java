package io.nativescope.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.ledger.tables.ObjectTable;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Opens on some threads, closes on others, and views all the while. */
class ConcurrencyTest {
    private static final int PAIRS = 3;
    private static final int EACH = 10_000;
    private static final int LEAKED_EVERY = 50;

    @ParameterizedTest
    @EnumSource
    void totalsStayExactWhileOtherThreadsCloseDuringAView(Mode mode) throws Exception {
        Ledger ledger = new Ledger(mode, 16 << 20);
        Kind kind = ledger.kind("test.thing", "thing", "", KindTraits.HANDLE);
        HandleTable ids = ledger.table(kind);
        ObjectTable objects = ledger.objectTable(kind);
        Opener opener = ledger.opener(kind, "Library", "open");
        List<Object> leaked = new CopyOnWriteArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> work = new ArrayList<>();
        for (int pair = 0; pair < PAIRS; pair++) {
            BlockingQueue<long[]> handOver = new ArrayBlockingQueue<>(2000);
            long first = (long) pair * EACH;
            work.add(threads.submit(() -> {
                for (long id = first; id < first + EACH; id++) {
                    long[] handle = {id};
                    ids.open(id, opener, null, null, 0);
                    objects.open(handle, opener, null, 0);
                    handOver.put(handle);
                }
                return null;
            }));
            work.add(threads.submit(() -> {
                for (int i = 0; i < EACH; i++) {
                    long[] handle = handOver.take();
                    if (i % LEAKED_EVERY == 0) {
                        leaked.add(handle);
                    } else {
                        assertThat(ids.close(handle[0]) & objects.close(handle)).isTrue();
                    }
                }
                return null;
            }));
        }

        while (!work.stream().allMatch(Future::isDone) && work.stream().noneMatch(ConcurrencyTest::hasFailed)) {
            LedgerView view = ledger.view();
            assertThat(view.sites().stream()
                            .mapToLong(LedgerView.SiteCounts::live)
                            .sum())
                    .isEqualTo(view.kinds().stream()
                            .mapToLong(LedgerView.KindTotals::live)
                            .sum());
        }
        threads.shutdownNow();

        assertThat(work).noneMatch(ConcurrencyTest::hasFailed);
        assertThat(ledger.view().kinds()).singleElement().satisfies(totals -> {
            assertThat(totals.opened()).isEqualTo(2 * PAIRS * EACH);
            assertThat(totals.live()).isEqualTo(2L * leaked.size()).isEqualTo(2 * PAIRS * EACH / LEAKED_EVERY);
        });
    }

    private static boolean hasFailed(Future<?> task) {
        try {
            return task.isDone() && task.get() != null;
        } catch (ExecutionException | InterruptedException e) {
            return true;
        }
    }
}
