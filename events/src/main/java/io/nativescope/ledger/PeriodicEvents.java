package io.nativescope.ledger;

import io.nativescope.events.ChunkEndEvent;
import io.nativescope.events.JvmEvent;
import io.nativescope.events.SnapshotEvent;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import jdk.jfr.FlightRecorder;

/** Has JFR call for snapshots, so that they reach every recording, whoever started it. */
public final class PeriodicEvents {
    private PeriodicEvents() {}

    /**
     * Registers the hooks, each wrapped by {@code guard}.
     *
     * @param ending says how the JVM is ending, or returns an empty string
     */
    public static void register(Ledger ledger, ThisJvm jvm, Supplier<String> ending, UnaryOperator<Runnable> guard) {
        Snapshots snapshots = new Snapshots(ledger);
        FlightRecorder.addPeriodicEvent(JvmEvent.class, guard.apply(() -> {
            jvm.write();
            snapshots.beginChunk();
        }));
        FlightRecorder.addPeriodicEvent(SnapshotEvent.class, guard.apply(() -> {
            jvm.complete();
            snapshots.write(false);
        }));
        FlightRecorder.addPeriodicEvent(ChunkEndEvent.class, guard.apply(() -> {
            String how = ending.get();
            jvm.complete();
            snapshots.write(!how.isEmpty());
            ChunkEndEvent event = new ChunkEndEvent();
            event.ending = how;
            event.commit();
        }));
    }

    /** Whether the caller is JFR, ending the last chunk as the JVM exits. */
    public static boolean isShutdown() {
        return Thread.currentThread().getName().equals("JFR Shutdown Hook");
    }
}
