package io.nativescope.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.sampling.Sampler;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.ledger.tables.ObjectTable;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandleTableTest {
    private static final long ROOMY = 64 << 20;

    private Ledger ledger;
    private Kind kind;
    private HandleTable table;
    private Opener opener;

    private void start(Mode mode, long bytes) {
        ledger = new Ledger(mode, bytes);
        kind = ledger.kind("test.thing", "thing", "", KindTraits.HANDLE);
        table = ledger.table(kind);
        opener = ledger.opener(kind, "Library", "open");
    }

    private Opener seldomSampling() {
        Sampler sampler = ledger.sampler(kind);
        while (sampler.shift() < 4) {
            sampler.spend(1_000_000);
        }
        return new Opener(
                ledger.sites(), ledger.sites().stackless("test.thing", KindTraits.HANDLE, null), sampler, true);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9})
    void agreesWithAPlainMapOnRandomCalls(long seed) {
        // In the smaller ledger, a table has a firm part and a spill.
        start(Mode.PRODUCTION, seed % 2 == 0 ? ROOMY : 512 << 10);
        // From the fourth seed on, most handles have no stack, and so may stay in front of their stripes.
        opener = seed > 3 ? seldomSampling() : opener;
        Random random = new Random(seed);
        long stride = new long[] {1, 64, 1L << 40}[(int) (seed % 3)];
        Map<Long, Integer> references = new HashMap<>();
        long opened = 0;
        for (int step = 0; step < 60_000; step++) {
            long id = (random.nextInt(seed > 6 ? 200 : 3000) - 100) * stride;
            boolean live = references.containsKey(id);
            // The mix changes, so that the table grows and shrinks.
            int action = random.nextInt(step / 15_000 % 2 == 0 ? 5 : 25);
            if (action < 2) {
                table.open(id, opener, "name" + id, null, 0);
                opened += references.putIfAbsent(id, 1) == null ? 1 : 0;
            } else if (action == 2) {
                table.share(id, opener, null, null, 0);
                opened += references.merge(id, 1, Integer::sum) == 1 ? 1 : 0;
            } else if (action == 3) {
                assertThat(table.retain(id)).isEqualTo(live);
                references.computeIfPresent(id, (key, count) -> count + 1);
            } else {
                assertThat(table.close(id)).isEqualTo(live);
                references.computeIfPresent(id, (key, count) -> count == 1 ? null : count - 1);
            }
            if (step % 1000 == 0) {
                Census census = kind.census(ledger.sites());
                assertThat(census.opened()).isEqualTo(opened);
                assertThat(census.rows().values().stream()
                                .mapToLong(Census.Row::live)
                                .sum())
                        .isEqualTo(census.live())
                        .isEqualTo(references.size());
            }
        }
    }

    @Test
    void countsStayExactAcrossThreads() {
        start(Mode.PRODUCTION, ROOMY);
        IntStream.range(0, 400_000).parallel().forEach(id -> {
            table.open(id, opener, null, null, 0);
            if (id % 1000 != 0) {
                table.close(id);
            }
        });

        assertThat(kind.census(ledger.sites()).opened()).isEqualTo(400_000);
        assertThat(table.live()).isEqualTo(400);
    }

    @Test
    void knowsWhetherAnyLiveHandleHasAStack() {
        start(Mode.CHECK, ROOMY);
        LongStream.range(0, 100).forEach(id -> table.open(id, opener, null, null, 0));
        LongStream.range(0, 99).forEach(table::close);
        assertThat(table.hasSampled()).isTrue();
        table.close(99);
        assertThat(table.hasSampled()).isFalse();

        table.open(1, opener, null, null, 0);
        table.clear();
        assertThat(table.hasSampled()).isFalse();
    }

    @Test
    void aSoleLeakingSiteGetsItsTrueCountFromASample() {
        start(Mode.PRODUCTION, ROOMY);
        for (long id = 0; id < 600_000; id += 2) {
            table.open(id, opener, null, null, 0);
            table.close(id);
            table.open(id + 1, opener, null, null, 0);
        }

        assertThat(kind.census(ledger.sites()).rows().values()).singleElement().satisfies(row -> {
            assertThat(row.live()).isEqualTo(300_000);
            assertThat(row.confirmed()).isLessThan(100_000);
        });
    }

    @Test
    void pooledObjectsAgreeWithAPlainSet() {
        start(Mode.PRODUCTION, ROOMY);
        opener = seldomSampling();
        ObjectTable objects = ledger.objectTable(kind);
        List<Object> pool = Stream.generate(Object::new).limit(1500).toList();
        Set<Object> live = new HashSet<>();
        Random random = new Random(1);
        long opened = 0;
        for (int step = 1; step <= 60_000; step++) {
            Object handle = pool.get(random.nextInt(pool.size()));
            if (random.nextBoolean()) {
                objects.open(handle, opener, null, 10);
                opened += live.add(handle) ? 1 : 0;
            } else {
                assertThat(objects.close(handle)).isEqualTo(live.remove(handle));
            }
            if (step % 1000 == 0) {
                assertThat(kind.census(ledger.sites()))
                        .extracting(Census::opened, Census::live)
                        .containsExactly(opened, (long) live.size());
            }
        }
    }

    @Test
    void objectsPastTheCapCountInTotals() {
        start(Mode.PRODUCTION, 1 << 20);
        ObjectTable objects = ledger.objectTable(kind);
        List<Object> handles = Stream.generate(Object::new).limit(30_000).toList();
        for (Object handle : handles) {
            objects.open(handle, opener, null, 0);
            objects.open(handle, opener, null, 0);
        }
        assertThat(objects.live()).isEqualTo(30_000);
        assertThat(kind.census(ledger.sites()).untracked()).isPositive();

        handles.forEach(objects::close);
        assertThat(objects.live()).isZero();
    }

    @Test
    void anUnsampledOpenAndItsCloseAllocateNothing() {
        start(Mode.PRODUCTION, ROOMY);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int free = 0;
        for (long id = 0; id < 200_000; id++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            table.open(id, opener, "name", null, 0);
            table.close(id);
            free += id >= 190_000 && threads.getCurrentThreadAllocatedBytes() == before ? 1 : 0;
        }

        assertThat(free).as("calls that allocated nothing, of the last 10,000").isGreaterThan(9_500);
    }

    @Test
    void pastItsCapItKeepsTotalsAndRecovers() {
        start(Mode.PRODUCTION, 1 << 20);
        LongStream.range(0, 200_000).forEach(id -> table.open(id, opener, null, null, 0));

        assertThat(ledger.bytes()).isLessThanOrEqualTo(1 << 20);
        assertThat(kind.census(ledger.sites()).untracked()).isPositive();
        assertThat(table.live()).isEqualTo(200_000);

        assertThat(LongStream.range(0, 200_000).allMatch(id -> table.close(id) || table.closeUntracked(id)))
                .isTrue();
        assertThat(kind.census(ledger.sites()).rows()).isEmpty();
        assertThat(ledger.bytes()).isLessThan(20_000);
    }

    /** The JVM clears every soft reference before it gives up on an allocation. */
    private static void runShortOfHeap() {
        assertThatThrownBy(() -> new long[Integer.MAX_VALUE - 8].clone()).isInstanceOf(OutOfMemoryError.class);
    }

    @Test
    void givesMostOfItsMemoryBackWhenTheHeapRunsShortAndKeepsTotals() {
        start(Mode.PRODUCTION, 8 << 20);
        ObjectTable objects = ledger.objectTable(kind);
        List<Object> handles = Stream.generate(Object::new).limit(15_000).toList();
        LongStream.range(0, 60_000).forEach(id -> table.open(id, opener, null, null, 0));
        handles.forEach(handle -> objects.open(handle, opener, null, 0));
        assertThat(kind.census(ledger.sites()).untracked()).isZero();
        assertThat(ledger.bytes()).isGreaterThan(3 << 20);

        runShortOfHeap();

        Census census = kind.census(ledger.sites());
        assertThat(ledger.bytes()).isLessThan(1600 << 10);
        assertThat(census.live()).isEqualTo(75_000);
        assertThat(census.untracked()).isBetween(20_000L, 70_000L);

        assertThat(LongStream.range(0, 60_000).allMatch(id -> table.close(id) || table.closeUntracked(id)))
                .isTrue();
        handles.forEach(objects::close);
        assertThat(ledger.live()).isZero();
        assertThat(table.hasSampled()).isFalse();
    }

    @Test
    void anAddressThatIsGivenOutAgainBeforeItsCloseReturnsIsANewHandle() {
        start(Mode.CHECK, ROOMY);
        table.open(7, opener, null, null, 0);
        table.beginClosing(7);
        // Another thread, through two overloads.
        table.open(7, opener, null, null, 0);
        table.open(7, opener, null, null, 0);
        table.endClosing(7, true);
        assertThat(kind.census(ledger.sites()))
                .extracting(Census::opened, Census::live)
                .containsExactly(2L, 1L);

        table.beginClosing(7);
        table.endClosing(7, false);
        table.open(7, opener, null, null, 0);
        table.close(7);
        assertThat(kind.census(ledger.sites()))
                .extracting(Census::opened, Census::live)
                .containsExactly(2L, 0L);
    }

    @Test
    void nestedOverloadsCountOnceAtTheirSiteAndPastTheCap() {
        start(Mode.CHECK, 256 << 10);
        for (int call = 0; call < 40_000; call++) {
            table.open(1 + call / 2, opener, null, null, 0);
        }
        Census census = kind.census(ledger.sites());

        assertThat(census.untracked()).isPositive();
        assertThat(census.live()).isEqualTo(20_000);
        assertThat(census.rows().keySet().stream().mapToLong(Site::opened).sum())
                .isEqualTo(20_000);

        table.keepOnly(id -> id % 2 == 0);
        assertThat(table.live()).isBetween(9_900L, 10_100L);
    }
}
