package io.nativescope.library.hdf5;

import io.nativescope.binding.AgentContext;
import io.nativescope.ledger.Ledger;
import io.nativescope.terms.Mode;

/**
 * HDF5 keeps freed memory in lists. A leaking call takes its memory from there, and an innocent call must then ask
 * malloc for more. So the lists are switched off: at once in check mode, and otherwise when HDF5's memory keeps rising.
 */
final class FreeLists {
    private final Ledger ledger;
    private volatile boolean due;
    private boolean settled;

    FreeLists(AgentContext context) {
        ledger = context.ledger();
        settled = !context.options().malloc() || !context.options().jni();
        review();
        context.housekeeper().everySecond(this::review);
    }

    boolean areDueToEnd() {
        return due;
    }

    synchronized void ended() {
        settled = true;
        due = false;
    }

    private synchronized void review() {
        due = !settled && (ledger.mode() == Mode.CHECK || ledger.libraries().hasKeptRising("hdf5"));
    }
}
