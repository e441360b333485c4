package io.nativescope.library.ffm;

import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.HandleStore;
import io.nativescope.ledger.sites.Origin;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/**
 * The allocations in each arena that only the collector can free. Many small arenas that wait for a collection are
 * correct use, so only the few largest are shown to the ledger: then what grows is one arena.
 */
final class AutoArenas implements HandleStore, SnapshotWriter {
    private static final int MAX_ARENAS = 4096;
    private static final int SHOWN = 8;
    private static final int LEAST = 100;
    private static final Comparator<ArenaCounts> SMALLEST_FIRST = Comparator.comparingLong(counts -> counts.count);

    private static final class ArenaCounts {
        long count;

        /** The number and the bytes, by origin. */
        final Map<Integer, long[]> parts = new HashMap<>(2);
    }

    private final Mode mode;
    private final Map<Object, ArenaCounts> arenas = new WeakHashMap<>();
    private long allocated;

    AutoArenas(Mode mode) {
        this.mode = mode;
    }

    synchronized void add(Object arena, int origin, long bytes) {
        allocated++;
        if (arenas.size() >= MAX_ARENAS && !arenas.containsKey(arena)) {
            forgetTheSmallerHalf();
        }
        ArenaCounts counts = arenas.computeIfAbsent(arena, key -> new ArenaCounts());
        counts.count++;
        long[] part = counts.parts.computeIfAbsent(origin, key -> new long[2]);
        part[0]++;
        part[1] += bytes;
    }

    private void forgetTheSmallerHalf() {
        List<ArenaCounts> all = new ArrayList<>(arenas.values());
        all.sort(SMALLEST_FIRST);
        for (ArenaCounts counts : all.subList(0, all.size() / 2)) {
            counts.count = 0;
        }
        arenas.values().removeIf(counts -> counts.count == 0);
    }

    @Override
    public synchronized long live() {
        return largest().mapToLong(counts -> counts.count).sum();
    }

    @Override
    public synchronized void count(Census census) {
        census.addTotals(allocated, 0);
        census.addUnlisted(
                arenas.values().stream().mapToLong(counts -> counts.count).sum() - live());
        largest()
                .forEach(counts -> counts.parts.forEach((origin, part) -> census.add(
                                Origin.siteId(origin), part[0], part[0] * Origin.weight(origin), 0, null)
                        .addSize(part[0], part[1])));
    }

    @Override
    public void write(boolean all) {}

    /** In check mode what is left at exit is a warning, so arenas that were dropped must be gone by then. */
    @Override
    public void finish() {
        if (mode == Mode.CHECK && live() > 0) {
            System.gc();
        }
    }

    private Stream<ArenaCounts> largest() {
        return arenas.values().stream()
                .filter(counts -> counts.count >= LEAST)
                .sorted(SMALLEST_FIRST.reversed())
                .limit(SHOWN);
    }
}
