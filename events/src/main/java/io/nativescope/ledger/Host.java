package io.nativescope.ledger;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/** Gives the API a ledger: the agent's or, in a JVM without the agent, one that counts while something records. */
public final class Host {
    private static final List<HandleTable> TABLES = new CopyOnWriteArrayList<>();
    private static final AtomicBoolean SETTLED = new AtomicBoolean();

    private static volatile Ledger ledger;
    private static volatile boolean counting;

    private Host() {}

    /** Called by the agent, before the application runs. */
    public static void share(Ledger agents) {
        if (SETTLED.compareAndSet(false, true)) {
            ledger = agents;
            counting = true;
        }
    }

    /** Begins to listen for recordings, unless the agent is there. That does not start the flight recorder. */
    public static void await() {
        if (SETTLED.compareAndSet(false, true)
                && ModuleLayer.boot().findModule("jdk.jfr").isPresent()) {
            Standalone.listen();
        }
    }

    public static boolean isCounting() {
        return counting;
    }

    public static Ledger ledger() {
        return ledger;
    }

    public static HandleTable table(Kind kind) {
        HandleTable table = ledger.table(kind);
        TABLES.add(table);
        return table;
    }

    public static void forget(HandleTable table) {
        try {
            table.clear();
        } catch (Throwable again) {
            // The stack or the heap is exhausted, and the application must not hear of it from us.
        }
    }

    /** The least of the agent's work: snapshots for recordings, and a review each second. */
    private static final class Standalone implements FlightRecorderListener {
        private static final long MAX_BYTES = 64 << 20;

        private final Set<Long> running = new HashSet<>();

        static void listen() {
            FlightRecorder.addListener(new Standalone());
        }

        @Override
        public void recorderInitialized(FlightRecorder recorder) {
            recorder.getRecordings().forEach(this::recordingStateChanged);
        }

        @Override
        public void recordingStateChanged(Recording recording) {
            boolean runs = recording.getState() == RecordingState.RUNNING;
            boolean first;
            synchronized (this) {
                if (runs) {
                    running.add(recording.getId());
                } else {
                    running.remove(recording.getId());
                }
                if (!counting) {
                    // Closes went unseen in the gap.
                    TABLES.forEach(HandleTable::clear);
                }
                ledger = ledger == null ? attachedAgents() : ledger;
                first = runs && ledger == null;
                ledger = first ? new Ledger(Mode.PRODUCTION, MAX_BYTES) : ledger;
                counting = !running.isEmpty();
            }
            // Outside our lock, since JFR may call with its own held.
            if (first) {
                start();
            }
        }

        /** An agent that attached after this class was loaded has its own copy of it, on the boot class path. */
        private static Ledger attachedAgents() {
            try {
                return (Ledger) Class.forName(Host.class.getName(), true, null)
                        .getMethod("ledger")
                        .invoke(null);
            } catch (ReflectiveOperationException | ClassCastException noAgent) {
                return null;
            }
        }

        private static void start() {
            ThisJvm jvm = new ThisJvm(Mode.PRODUCTION, false);
            // Only the agent can wait for the application's shutdown hooks.
            PeriodicEvents.register(
                    ledger, jvm, () -> PeriodicEvents.isShutdown() ? "exit-with-hooks-running" : "", task -> task);
            jvm.write();
            Thread reviewer = new Thread(
                    null,
                    () -> {
                        while (true) {
                            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                            Thread.interrupted();
                            ledger.review();
                        }
                    },
                    "nativescope",
                    0,
                    false);
            reviewer.setDaemon(true);
            reviewer.start();
        }
    }
}
