package io.nativescope.vitals;

import io.nativescope.events.HistoryEvent;
import io.nativescope.terms.Figures;
import io.nativescope.terms.History;
import java.util.HashMap;
import java.util.Map;

/** The memory account over the JVM's whole life, so that a leak that is too slow to show in the chunks that are kept is still seen. */
final class AccountHistory {
    private final Map<String, History> figures = new HashMap<>();
    private boolean isHooked;

    synchronized void add(long time, Figures now, long heapKept) {
        if (now.isHooked() && !isHooked) {
            // What was measured without the hooks is split in another way.
            isHooked = true;
            figures.clear();
        }
        if (now.isHooked() == isHooked && now.resident() > 0) {
            now.byName().forEach((name, value) -> add(name, time, value));
        }
        add(Figures.HEAP_KEPT, time, heapKept);
    }

    private void add(String name, long time, long value) {
        figures.computeIfAbsent(name, key -> History.small()).add(time, value);
    }

    synchronized void write(long now) {
        figures.forEach((name, history) -> {
            HistoryEvent event = new HistoryEvent();
            event.figure = name;
            event.levels = history.text(now);
            event.commit();
        });
    }
}
