package io.nativescope.ledger;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gives the API a ledger: the agent's or, in a JVM without the agent, one that counts while something records. */
public final class Host {
    private static final boolean HAS_JFR =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    private static final List<HandleTable> TABLES = new CopyOnWriteArrayList<>();

    private static volatile Ledger ledger;
    private static volatile boolean counting;

    private Host() {}

    /** Called by the agent, before the application runs. */
    public static synchronized void share(Ledger agents) {
        ledger = agents;
        counting = true;
    }

    /** Whether an open is to be counted. Without the agent, the first one during a recording starts the counting. */
    public static boolean countsOpens() {
        return counting || HAS_JFR && Standalone.isRecording() && start();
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
            // The stack or the heap is exhausted, and the application must not get an error from us.
        }
    }

    private static synchronized boolean start() {
        if (!counting) {
            Ledger agents = attachedAgents();
            if (ledger == null && agents != null) {
                share(agents);
            } else {
                ledger = ledger != null ? ledger : new Ledger(Mode.PRODUCTION, Ledger.defaultMaxBytes());
                // Closes were not seen while nothing was counted.
                TABLES.forEach(HandleTable::clear);
                Standalone.start(ledger, Host::stop);
                counting = true;
            }
        }
        return true;
    }

    private static synchronized void stop(Runnable removeHooks) {
        counting = false;
        removeHooks.run();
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
}
