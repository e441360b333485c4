package io.nativescope.ledger.tables;

import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.census.Clock;
import java.lang.invoke.VarHandle;
import java.lang.ref.PhantomReference;

/**
 * The record of an object that stays in its table for as long as the object lives, open or closed. A pool opens and closes
 * the same objects again and again, and the program itself puts those calls in order. So they need no lock here.
 */
final class Resident extends PhantomReference<Object> {
    // A census reads these as they change, and can do with values that are a moment old.
    boolean live;
    int origin;
    long since;
    long size;
    long opened;

    Resident(Object handle) {
        super(handle, null);
    }

    /** Returns false if it is live already. */
    @ForceInline
    boolean open(int newOrigin, long newSize) {
        if (live) {
            return false;
        }
        origin = newOrigin;
        since = Clock.timeOfOpen(newOrigin);
        size = newSize;
        opened++;
        VarHandle.releaseFence();
        live = true;
        return true;
    }
}
