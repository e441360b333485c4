package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.trend.Latest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One JVM's deadlocks. */
public final class Deadlocks {
    /** The latest that is known of each thread in a cycle, and when that was first seen. */
    public record Cycle(List<AgentEvents.Deadlock> threads, long since) {
        public boolean hasEnded() {
            return threads.stream().allMatch(AgentEvents.Deadlock::ended);
        }
    }

    private final Map<Long, Map<Long, Latest<AgentEvents.Deadlock>>> threadsByCycle = new TreeMap<>();
    private final Map<Long, Long> firstTimes = new HashMap<>();
    private final long from;

    Deadlocks(Router router) {
        from = router.window().from();
        router.on(AgentEvents.Deadlock.class, event -> {
            firstTimes.merge(event.cycle(), event.time(), Math::min);
            threadsByCycle
                    .computeIfAbsent(event.cycle(), cycle -> new TreeMap<>())
                    .computeIfAbsent(event.threadId(), thread -> new Latest<>())
                    .offer(2 * event.time() + (event.ended() ? 1 : 0), event);
        });
    }

    /** Those that had not ended before the window. */
    public List<Cycle> cycles() {
        return threadsByCycle.entrySet().stream()
                .map(cycle -> new Cycle(
                        cycle.getValue().values().stream().map(Latest::value).toList(), firstTimes.get(cycle.getKey())))
                .filter(cycle -> cycle.threads().stream().anyMatch(thread -> !thread.ended() || thread.time() >= from))
                .toList();
    }
}
