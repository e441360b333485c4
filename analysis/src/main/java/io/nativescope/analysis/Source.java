package io.nativescope.analysis;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.Heap;
import io.nativescope.analysis.rule.Thresholds;
import java.util.ArrayList;
import java.util.List;

/** The events of one JVM's stretch of recording. The JDK's events name no JVM, so they go with ours beside them. */
public final class Source implements AutoCloseable {
    /** Our first event comes in a chunk's first second. This many without one mean that there was no agent. */
    private static final int MAX_WAITING = 20_000;

    private static final List<String> JDK_HEAP_EVENTS = Heap.eventTypes().stream()
            .filter(type -> type.startsWith(JdkEvents.PREFIX))
            .toList();

    private final Analysis analysis;
    private final List<Event> waiting = new ArrayList<>();
    private Jvm jvm;
    private boolean mixed;

    Source(Analysis analysis) {
        this.analysis = analysis;
    }

    public void accept(Event event) {
        if (JdkEvents.isStandIn(event)) {
            return;
        }
        if (event.type().equals(AgentEvents.CRASH) && AgentEvents.jvmOf(event) == 0) {
            belongTo(analysis.jvmOf(event));
        } else if (event.type().startsWith(AgentEvents.PREFIX)) {
            belongTo(analysis.jvm(AgentEvents.jvmOf(event)));
        } else if (jvm == null && waiting.size() == MAX_WAITING) {
            belongTo(analysis.jvmWithoutAgent());
        }
        if (jvm == null) {
            waiting.add(event);
        } else if (!(mixed && JDK_HEAP_EVENTS.contains(event.type()))) {
            // Several JVMs' heaps in one series would mean nothing.
            jvm.accept(event);
        }
    }

    public boolean hasAgent() {
        return jvm != null && jvm.hasAgent();
    }

    /** Whether these events can be judged: they are the agent's, or the JDK's own show a fault. */
    public boolean hasVerdict(Thresholds thresholds) {
        return jvm != null
                && (jvm.hasAgent()
                        || Analysis.judge(jvm, thresholds).anyMatch(draft -> draft.rule.standsWithoutAgent(draft)));
    }

    @Override
    public void close() {
        if (!waiting.isEmpty()) {
            belongTo(analysis.jvmWithoutAgent());
        }
    }

    private void belongTo(Jvm owner) {
        mixed |= jvm != null && jvm != owner && jvm.hasAgent();
        jvm = owner;
        try {
            waiting.forEach(owner::accept);
        } finally {
            waiting.clear();
        }
    }
}
