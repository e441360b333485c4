package io.nativescope.ledger.tables;

import io.nativescope.ledger.sites.Origin;
import java.util.HashMap;
import java.util.Map;

/** Counts, by {@link Origin}, handles that need no entry of their own any more. Its user does the locking. */
final class CountsByOrigin {
    /** Takes the count of one origin. */
    interface Reader {
        void accept(int origin, long handles);
    }

    private Map<Integer, long[]> counts = Map.of();
    private long sum;

    void add(int origin) {
        counts = sum++ == 0 ? new HashMap<>() : counts;
        counts.computeIfAbsent(origin, key -> new long[1])[0]++;
    }

    long sum() {
        return sum;
    }

    void forEach(Reader reader) {
        counts.forEach((origin, count) -> reader.accept(origin, count[0]));
    }
}
