package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One JVM's deadlocks. */
public final class Deadlocks {
    private final Map<Long, Map<Long, AgentEvents.Deadlock>> threadsByCycle = new TreeMap<>();

    Deadlocks(Router router) {
        router.on(
                AgentEvents.Deadlock.class,
                event -> threadsByCycle
                        .computeIfAbsent(event.cycle(), cycle -> new TreeMap<>())
                        .put(event.threadId(), event));
    }

    /** The threads of each cycle. */
    public List<List<AgentEvents.Deadlock>> cycles() {
        return threadsByCycle.values().stream()
                .map(threads -> List.copyOf(threads.values()))
                .toList();
    }
}
