package io.nativescope.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tells which native libraries' memory keeps rising, so that their bindings can look more closely. */
public final class LibraryMemory {
    private static final int RISES = 3;
    private static final long LEAST_RISE = 64 << 10;

    /** For each library, its highest figure, and how many snapshots in a row have raised that. */
    private final Map<String, long[]> heights = new HashMap<>();

    private final Map<String, AtomicBoolean> risen = new ConcurrentHashMap<>();

    /** Takes each library's live bytes, at a snapshot. */
    public synchronized void update(Map<String, Long> bytesByLibrary) {
        bytesByLibrary.forEach((library, bytes) -> {
            long[] height = heights.computeIfAbsent(library, key -> new long[] {bytes, 0});
            if (bytes >= height[0] + LEAST_RISE) {
                height[0] = bytes;
                if (++height[1] >= RISES) {
                    risen.forEach((word, flag) -> flag.compareAndSet(false, library.contains(word)));
                }
            } else if (bytes < height[0]) {
                height[1] = 0;
            }
        });
    }

    /** Returns a flag that is set once that is so for a library that has this in its name. */
    public AtomicBoolean keepsRising(String word) {
        return risen.computeIfAbsent(word, key -> new AtomicBoolean());
    }
}
