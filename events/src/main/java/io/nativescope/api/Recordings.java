package io.nativescope.api;

import io.nativescope.events.SnapshotEvent;
import jdk.jfr.FlightRecorder;

/** Tells whether anything records, in a JVM that may have no flight recorder at all. */
final class Recordings {
    private static final boolean HAS_JFR =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private Recordings() {}

    /** This does not start the flight recorder, and takes none of its locks. */
    static boolean anyRuns() {
        return HAS_JFR && FlightRecorder.isInitialized() && new SnapshotEvent().isEnabled();
    }
}
