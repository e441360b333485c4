package io.nativescope.ledger.sites;

import io.nativescope.terms.Frame;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;

/** The watched libraries' packages, on which no blame falls for what those libraries hand out. */
public final class Libraries {
    private final Set<List<String>> all = new CopyOnWriteArraySet<>();
    private final Map<String, List<String>> byKind = new ConcurrentHashMap<>();

    /** A kind has the packages of every copy of its library. */
    public synchronized void add(List<String> packages, List<String> kinds) {
        all.add(packages);
        for (String kind : kinds) {
            Set<String> both = new LinkedHashSet<>(of(kind));
            both.addAll(packages);
            byKind.put(kind, List.copyOf(both));
        }
    }

    public List<String> of(String kind) {
        return byKind.getOrDefault(kind, List.of());
    }

    /** What no probe describes, such as a pin or a block, is handed out by the library whose function was called. */
    List<String> of(String kind, Frame called) {
        return byKind.containsKey(kind) ? of(kind) : around(called);
    }

    /** Empty if the frame is in no watched library. */
    public List<String> around(Frame frame) {
        for (List<String> packages : all) {
            if (frame.isIn(packages)) {
                return packages;
            }
        }
        return List.of();
    }
}
