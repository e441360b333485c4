package io.nativescope.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells which native libraries' memory keeps rising, so that their bindings can look more closely. */
public final class LibraryMemory {
    private static final int RISES = 3;
    private static final long LEAST_RISE = 64 << 10;

    /** For each library, its highest figure, and how many snapshots in a row have raised that. */
    private final Map<String, long[]> heights = new HashMap<>();

    private final Set<String> risen = ConcurrentHashMap.newKeySet();

    /** Takes each library's live bytes, at a snapshot. */
    public synchronized void update(Map<String, Long> bytesByLibrary) {
        bytesByLibrary.forEach((library, bytes) -> {
            long[] height = heights.computeIfAbsent(library, key -> new long[] {bytes, 0});
            if (bytes >= height[0] + LEAST_RISE) {
                height[0] = bytes;
                if (++height[1] == RISES) {
                    risen.add(library);
                }
            } else if (bytes < height[0]) {
                height[1] = 0;
            }
        });
    }

    /** Whether that has ever been so for a library that has this in its name. */
    public boolean hasKeptRising(String word) {
        if (risen.isEmpty()) {
            return false;
        }
        for (String library : risen) {
            if (library.contains(word)) {
                return true;
            }
        }
        return false;
    }
}
