package io.nativescope.ledger.table;

import io.nativescope.events.HandleCloseEvent;
import io.nativescope.events.HandleOpenEvent;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Secrets;

/** The per-call events. Their settings are cached, so that a call for which they are off allocates nothing. */
final class CallEvents {
    private volatile boolean opens;
    private volatile boolean closes;

    /** Returns whether either is on. */
    boolean refresh() {
        opens = new HandleOpenEvent().isEnabled();
        closes = new HandleCloseEvent().isEnabled();
        return opens || closes;
    }

    void opened(Handle handle, String name) {
        if (opens && handle.kind.traits.family() == KindTraits.Family.HANDLE) {
            HandleOpenEvent event = new HandleOpenEvent();
            event.kind = handle.kind.name;
            event.handle = handle.id();
            event.name = Secrets.removeFrom(name);
            event.commit();
        }
    }

    void closed(Handle handle) {
        if (closes && handle.kind.traits.family() == KindTraits.Family.HANDLE) {
            HandleCloseEvent event = new HandleCloseEvent();
            event.kind = handle.kind.name;
            event.handle = handle.id();
            event.commit();
        }
    }
}
