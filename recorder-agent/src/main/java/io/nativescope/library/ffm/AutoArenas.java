package io.nativescope.ffm;

import io.nativescope.ledger.Census;
import io.nativescope.ledger.Contributor;
import io.nativescope.ledger.Holdings;
import io.nativescope.ledger.Mode;
import io.nativescope.ledger.Origin;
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
final class Piles implements Holdings, Contributor {
    private static final int MAX_ARENAS = 4096;
    private static final int SHOWN = 8;
    private static final int LEAST = 100;
    private static final Comparator<Pile> SMALLEST_FIRST = Comparator.comparingLong(pile -> pile.count);

    private static final class Pile {
        long count;

        /** The number and the bytes, by origin. */
        final Map<Integer, long[]> parts = new HashMap<>(2);
    }

    private final Mode mode;
    private final Map<Object, Pile> piles = new WeakHashMap<>();
    private long allocated;

    Piles(Mode mode) {
        this.mode = mode;
    }

    synchronized void add(Object arena, int origin, long bytes) {
        allocated++;
        if (piles.size() >= MAX_ARENAS && !piles.containsKey(arena)) {
            forgetTheSmallerHalf();
        }
        Pile pile = piles.computeIfAbsent(arena, key -> new Pile());
        pile.count++;
        long[] part = pile.parts.computeIfAbsent(origin, key -> new long[2]);
        part[0]++;
        part[1] += bytes;
    }

    private void forgetTheSmallerHalf() {
        List<Pile> all = new ArrayList<>(piles.values());
        all.sort(SMALLEST_FIRST);
        for (Pile pile : all.subList(0, all.size() / 2)) {
            pile.count = 0;
        }
        piles.values().removeIf(pile -> pile.count == 0);
    }

    @Override
    public synchronized long live() {
        return largest().mapToLong(pile -> pile.count).sum();
    }

    @Override
    public synchronized void count(Census census) {
        census.addTotals(allocated, 0);
        largest()
                .forEach(pile -> pile.parts.forEach((origin, part) -> census.add(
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

    private Stream<Pile> largest() {
        return piles.values().stream()
                .filter(pile -> pile.count >= LEAST)
                .sorted(SMALLEST_FIRST.reversed())
                .limit(SHOWN);
    }
}
