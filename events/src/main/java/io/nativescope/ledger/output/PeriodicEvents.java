package io.nativescope.ledger.output;

import io.nativescope.events.ChunkEndEvent;
import io.nativescope.events.JvmEvent;
import io.nativescope.events.SnapshotEvent;
import io.nativescope.ledger.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;

/** Has JFR call for snapshots, so that they reach every recording, whoever started it. */
public final class PeriodicEvents {
    private final ThisJvm jvm;
    private final Supplier<String> ending;
    private final Snapshots snapshots;
    private final List<Runnable> hooks = new ArrayList<>();

    /** {@code ending} says how the JVM is ending, or returns an empty string. */
    public PeriodicEvents(Ledger ledger, ThisJvm jvm, Supplier<String> ending) {
        this.jvm = jvm;
        this.ending = ending;
        snapshots = new Snapshots(ledger);
    }

    /** Registers the hooks, each wrapped by {@code guard}. */
    public synchronized void register(UnaryOperator<Runnable> guard) {
        register(JvmEvent.class, guard.apply(this::beginChunk));
        register(SnapshotEvent.class, guard.apply(this::snapshot));
        register(ChunkEndEvent.class, guard.apply(this::endChunk));
    }

    /** Writes a last snapshot, and takes the hooks out of JFR. */
    public synchronized void remove() {
        hooks.forEach(FlightRecorder::removePeriodicEvent);
        hooks.clear();
        snapshot();
    }

    public void beginChunk() {
        jvm.write();
        snapshots.beginChunk();
    }

    public void snapshot() {
        jvm.complete();
        snapshots.write(false);
    }

    public void endChunk() {
        String how = ending.get();
        jvm.complete();
        snapshots.write(!how.isEmpty());
        ChunkEndEvent event = new ChunkEndEvent();
        event.ending = how;
        event.commit();
    }

    private void register(Class<? extends Event> type, Runnable hook) {
        hooks.add(hook);
        FlightRecorder.addPeriodicEvent(type, hook);
    }
}
