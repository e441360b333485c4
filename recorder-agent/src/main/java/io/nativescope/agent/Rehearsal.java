package io.nativescope.agent;

import io.nativescope.events.ArrayPinEvent;
import io.nativescope.events.CoverageEvent;
import io.nativescope.events.HandleHistoryEvent;
import io.nativescope.events.HandleSnapshotEvent;
import io.nativescope.events.HandleTotalEvent;
import io.nativescope.events.KindEvent;
import io.nativescope.events.MemoryEvent;
import io.nativescope.events.PinSnapshotEvent;
import io.nativescope.events.SiteEvent;
import io.nativescope.vitals.Deadlocks;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/**
 * Initialises the classes of the agent's periodic work before the application runs. A class whose initialiser meets a full
 * heap is unusable from then on: one of ours would end the snapshots, and one of the JDK's would fail the application too.
 */
final class Rehearsal {
    private Rehearsal() {}

    static void ofJdkClasses() {
        new Deadlocks().review();
        if (ModuleLayer.boot().findModule("java.management").isPresent()) {
            ManagementFactory.getMemoryPoolMXBeans().forEach(MemoryPoolMXBean::getType);
            ManagementFactory.getGarbageCollectorMXBeans();
        }
    }

    /** Not while a recording starts, which would overlook a class that is half initialised and leave its event off. */
    static void ofEvents() {
        new CoverageEvent();
        new KindEvent();
        new SiteEvent();
        new HandleTotalEvent();
        new HandleSnapshotEvent();
        new HandleHistoryEvent();
        new ArrayPinEvent();
        new PinSnapshotEvent();
        new MemoryEvent();
    }
}
