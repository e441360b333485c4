package io.nativescope.bridge;

import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.ReportedKind;

/**
 * All that the API for libraries knows of the agent. An API jar of any release finds this class by name and calls
 * {@link #of}, {@link #opened} and {@link #closed}, so those never change.
 */
public final class Api {
    private static volatile Ledger ledger;

    private final ReportedKind kind;

    public Api(ReportedKind kind) {
        this.kind = kind;
    }

    /** Called by the agent, before the application runs. */
    public static void countInto(Ledger agents) {
        ledger = agents;
    }

    /** Null if the agent has not started. */
    public static Api of(Class<?> library, String name, String noun, String advice) {
        return ledger == null ? null : new Api(new ReportedKind(ledger, library.getName(), name, noun, advice));
    }

    public void opened(long handle, String label, long bytes) {
        Carrier.pin();
        try {
            kind.opened(handle, label, bytes);
        } finally {
            Carrier.unpin();
        }
    }

    public void closed(long handle) {
        Carrier.pin();
        try {
            kind.closed(handle);
        } finally {
            Carrier.unpin();
        }
    }
}
