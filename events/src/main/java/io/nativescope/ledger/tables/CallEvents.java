package io.nativescope.ledger.tables;

import io.nativescope.events.HandleCloseEvent;
import io.nativescope.events.HandleOpenEvent;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.census.Kind;
import io.nativescope.terms.Secrets;

/** The per-call events. Their settings are cached, so that a call for which they are off allocates nothing. */
public final class CallEvents {
    private volatile boolean opens;
    private volatile boolean closes;

    public void refresh() {
        opens = new HandleOpenEvent().isEnabled();
        closes = new HandleCloseEvent().isEnabled();
    }

    @ForceInline
    void opened(Kind kind, long handle, String name) {
        if (opens) {
            writeOpen(kind, handle, name);
        }
    }

    @ForceInline
    void closed(Kind kind, long handle) {
        if (closes) {
            writeClose(kind, handle);
        }
    }

    @DontInline
    private static void writeOpen(Kind kind, long handle, String name) {
        HandleOpenEvent event = new HandleOpenEvent();
        event.kind = kind.name();
        event.handle = handle;
        event.name = Secrets.removeFrom(name);
        event.commit();
    }

    @DontInline
    private static void writeClose(Kind kind, long handle) {
        HandleCloseEvent event = new HandleCloseEvent();
        event.kind = kind.name();
        event.handle = handle;
        event.commit();
    }
}
