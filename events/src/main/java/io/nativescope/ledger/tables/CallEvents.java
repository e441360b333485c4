package io.nativescope.ledger.tables;

import io.nativescope.events.HandleCloseEvent;
import io.nativescope.events.HandleOpenEvent;
import io.nativescope.ledger.census.Kind;

/** The per-call events. Their settings are cached, so that a call for which they are off allocates nothing. */
public final class CallEvents {
    private volatile boolean opens;
    private volatile boolean closes;

    public void refresh() {
        opens = new HandleOpenEvent().isEnabled();
        closes = new HandleCloseEvent().isEnabled();
    }

    void opened(Kind kind, long handle, String name) {
        if (opens) {
            HandleOpenEvent event = new HandleOpenEvent();
            event.kind = kind.name();
            event.handle = handle;
            event.name = name;
            event.commit();
        }
    }

    void closed(Kind kind, long handle) {
        if (closes) {
            HandleCloseEvent event = new HandleCloseEvent();
            event.kind = kind.name();
            event.handle = handle;
            event.commit();
        }
    }
}
