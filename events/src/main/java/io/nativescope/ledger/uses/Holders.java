package io.nativescope.ledger.uses;

import java.util.Map;
import java.util.TreeMap;

/** What the search of the heap has found for some handles. */
public final class Holders {
    private final Map<String, Long> handlesByPath = new TreeMap<>();

    /** Takes a handle's {@code heldBy}, which may be null. */
    public void add(String path) {
        if (path != null) {
            handlesByPath.put(path, handlesByPath.getOrDefault(path, 0L) + 1);
        }
    }

    /** What was found most often: a path, or an empty string for none. Null if nothing has been searched for. */
    public String commonest() {
        return handlesByPath.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
    }
}
