package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.trend.Latest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One JVM's long waits for requests. */
public final class Waits {
    private final List<AgentEvents.MpiWait> current = new ArrayList<>();
    private final Map<Long, Latest<AgentEvents.MpiWait>> longest = new TreeMap<>();
    private long look;

    Waits(Router router) {
        router.on(AgentEvents.MpiSnapshot.class, event -> advanceTo(event.look()))
                .inWindow(AgentEvents.MpiWait.class, this::add);
    }

    private void advanceTo(long number) {
        if (number > look) {
            look = number;
            current.clear();
        }
    }

    private void add(AgentEvents.MpiWait wait) {
        advanceTo(wait.look());
        if (wait.look() == look) {
            current.add(wait);
        }
        if (!wait.polled()) {
            longest.computeIfAbsent(wait.siteId(), id -> new Latest<>())
                    .offer(wait.waited().toMillis(), wait);
        }
    }

    /** The waits that were going on when the agent last looked, by site. */
    public Map<Long, List<AgentEvents.MpiWait>> current() {
        return current.stream()
                .collect(Collectors.groupingBy(AgentEvents.MpiWait::siteId, TreeMap::new, Collectors.toList()));
    }

    /** Each site's longest blocking wait, ended or not. */
    public List<AgentEvents.MpiWait> longest() {
        return longest.values().stream().map(Latest::value).toList();
    }
}
