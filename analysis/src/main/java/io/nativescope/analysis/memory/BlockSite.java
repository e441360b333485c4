package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.analysis.trend.Series;

/** One site's live blocks of native memory over time. */
public final class BlockSite {
    private final Series bytes = new Series();
    private final Latest<AgentEvents.HandleHistory> earliestHistory = new Latest<>();
    private final Latest<AgentEvents.BlockSnapshot> first = new Latest<>();
    private final Latest<AgentEvents.BlockSnapshot> last = new Latest<>();

    void add(AgentEvents.BlockSnapshot snapshot) {
        bytes.add(snapshot.time(), snapshot.bytes());
        first.offer(-snapshot.census(), snapshot);
        last.offer(snapshot.census(), snapshot);
    }

    void add(AgentEvents.HandleHistory history) {
        earliestHistory.offer(-history.time(), history);
    }

    /** Null if only a history was recorded. */
    public AgentEvents.BlockSnapshot last() {
        return last.value();
    }

    /** The live bytes, from when the oldest block was allocated. */
    public Series bytes() {
        AgentEvents.HandleHistory history = earliestHistory.value();
        AgentEvents.BlockSnapshot earliest = first.value();
        if (history != null && history.time() <= earliest.time()) {
            return history.before(bytes, 1024);
        }
        // A site is first written when it has become large. It held nothing before its oldest block.
        Series whole = bytes.copy();
        whole.add(earliest.time() - earliest.oldestAge().toMillis() - 1, 0);
        return whole;
    }
}
