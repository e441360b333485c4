package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.trend.Series;

/** The size of one JVM's process over time, and the part of it that nothing explains. */
public record ProcessMemory(
        Series resident, Series direct, Series handles, Series threads, Series unexplained, Series uncertainty) {

    public ProcessMemory(Router router) {
        this(new Series(), new Series(), new Series(), new Series(), new Series(), new Series());
        router.on(AgentEvents.Memory.class, this::add);
    }

    private void add(AgentEvents.Memory event) {
        long time = event.time();
        direct.add(time, event.direct());
        handles.add(time, event.handles());
        if (event.resident() > 0) {
            resident.add(time, event.resident());
            threads.add(time, event.threads());
            unexplained.add(time, event.anonymous() - event.heapTouched() - event.nonHeap() - event.direct());
            // The JVM's own native memory grows with its classes and its heap, and the heap's part is only an estimate.
            uncertainty.add(time, 2 * event.nonHeap() + event.heapTouched() / 4 + event.heapCommitted() / 4);
        }
    }
}
