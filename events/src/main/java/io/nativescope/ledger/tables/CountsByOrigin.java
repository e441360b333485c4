package io.nativescope.ledger.tables;

import io.nativescope.ledger.sites.Origin;
import java.util.HashMap;
import java.util.Map;

/** Counts, by {@link Origin}, handles that need no entry of their own any more. Its user does the locking. */
final class CountsByOrigin {
    /** Takes the count of one origin, and the sum of its sizes. */
    interface Reader {
        void accept(int origin, long handles, long bytes);
    }

    private Map<Integer, long[]> counts = Map.of();
    private long sum;

    void add(int origin, long bytes) {
        counts = sum++ == 0 ? new HashMap<>() : counts;
        long[] count = counts.computeIfAbsent(origin, key -> new long[2]);
        count[0]++;
        count[1] += bytes;
    }

    long sum() {
        return sum;
    }

    void forEach(Reader reader) {
        counts.forEach((origin, count) -> reader.accept(origin, count[0], count[1]));
    }
}
