package io.nativescope.recording;

import io.nativescope.agent.Mishaps;
import io.nativescope.events.ChunkEndEvent;
import io.nativescope.events.JvmEvent;
import io.nativescope.events.SnapshotEvent;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Snapshots;
import jdk.jfr.FlightRecorder;

/** Has JFR call for snapshots, so that they reach every recording, whoever started it. */
public final class PeriodicEvents {
    private static final String SUBJECT = "snapshots";

    private PeriodicEvents() {}

    public static void register(Ledger ledger, ThisJvm jvm, Shutdown shutdown, Mishaps mishaps) {
        Snapshots snapshots = new Snapshots(ledger);
        FlightRecorder.addPeriodicEvent(JvmEvent.class, mishaps.guard(SUBJECT, () -> {
            jvm.write();
            snapshots.beginChunk();
        }));
        FlightRecorder.addPeriodicEvent(SnapshotEvent.class, mishaps.guard(SUBJECT, () -> {
            jvm.complete();
            snapshots.write(false);
        }));
        FlightRecorder.addPeriodicEvent(ChunkEndEvent.class, mishaps.guard(SUBJECT, () -> {
            String ending = shutdown.awaitApplication();
            jvm.complete();
            snapshots.write(!ending.isEmpty());
            ChunkEndEvent event = new ChunkEndEvent();
            event.ending = ending;
            event.commit();
        }));
    }
}
