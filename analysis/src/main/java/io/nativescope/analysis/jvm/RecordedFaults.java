package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.trend.Latest;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One JVM's wrong calls. */
public final class RecordedFaults {
    private record Key(long siteId, String kind, String problem) {
        Key(AgentEvents.Fault fault) {
            this(fault.siteId(), fault.kind(), fault.problem());
        }
    }

    private final Map<String, Map<Key, Latest<AgentEvents.Fault>>> byEvent = new HashMap<>();
    private final Map<Key, Latest<AgentEvents.EarlierCalls>> earlierCalls = new HashMap<>();

    private final Map<Key, Long> firstTimes = new HashMap<>();
    private final Map<Key, Long> countsBeforeWindow = new HashMap<>();
    private final long from;

    RecordedFaults(Router router, Collection<String> eventNames) {
        from = router.window().from();
        for (String name : eventNames) {
            router.on(name, AgentEvents.Fault.class, fault -> add(name, fault))
                    .on(name, AgentEvents.EarlierCalls.class, this::addEarlierCalls);
        }
    }

    private void add(String eventName, AgentEvents.Fault fault) {
        firstTimes.merge(new Key(fault), fault.time(), Math::min);
        if (fault.time() < from) {
            countsBeforeWindow.merge(new Key(fault), fault.count(), Math::max);
        }
        byEvent.computeIfAbsent(eventName, name -> new LinkedHashMap<>())
                .computeIfAbsent(new Key(fault), key -> new Latest<>())
                .offer(fault.count(), fault);
    }

    private void addEarlierCalls(AgentEvents.EarlierCalls earlier) {
        earlierCalls
                .computeIfAbsent(new Key(earlier.siteId(), earlier.kind(), earlier.problem()), key -> new Latest<>())
                .offer(earlier.count(), earlier);
    }

    /** The latest count of each problem at each site. */
    public List<AgentEvents.Fault> of(String eventName) {
        return byEvent.getOrDefault(eventName, Map.of()).values().stream()
                .map(Latest::value)
                .toList();
    }

    /** Its strings are empty if the event names no earlier call. */
    public AgentEvents.EarlierCalls earlierCalls(AgentEvents.Fault fault) {
        return earlierCalls.get(new Key(fault)).value();
    }

    /** When it was first recorded. */
    public long since(AgentEvents.Fault fault) {
        return firstTimes.get(new Key(fault));
    }

    /** The part of these calls that came before the window. */
    public double partBeforeWindow(AgentEvents.Fault fault) {
        return (double) countsBeforeWindow.getOrDefault(new Key(fault), 0L) / Math.max(1, fault.count());
    }
}
