package io.nativescope.library.mpi;

import io.nativescope.bridge.Mpi;
import io.nativescope.events.MpiBufferCollectedEvent;
import io.nativescope.isolation.Classes;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sites.Site;
import io.nativescope.probe.Target;
import io.nativescope.terms.KindTraits;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;

/** The buffers that windows expose to other ranks. A {@code Win} does not keep its own alive. */
final class WindowBuffers {
    /** Later ones are not watched. */
    private static final int MOST = 1024;

    private record Exposed(long window, long address, Buffers.Watch watch, Site site) {}

    private final Ledger ledger;
    private final Buffers buffers;
    private final List<Exposed> exposed = new ArrayList<>();

    WindowBuffers(Ledger ledger, Buffers buffers) {
        this.ledger = ledger;
        this.buffers = buffers;
        Classes.initialise(Exposed.class);
    }

    /** The probe has described the kind by now. */
    CallSampler opener(Target method) {
        return ledger.opener(
                ledger.kind("mpi.window", "MPI window", "", KindTraits.HANDLE), method.type(), method.name());
    }

    synchronized void expose(Object window, Object buffer, CallSampler opener) {
        if (exposed.size() < MOST && ((Buffer) buffer).capacity() > 0) {
            Buffers.Watch watch = buffers.watch(buffer);
            watch.addUsers(+1);
            exposed.add(new Exposed(handle(window), Buffers.address(buffer), watch, opener.site()));
        }
    }

    synchronized void detach(Object window, Object buffer) {
        if (((Buffer) buffer).isDirect()) {
            withdraw(handle(window), Buffers.address(buffer));
        }
    }

    synchronized void free(Object window) {
        withdraw(handle(window), 0);
    }

    synchronized void clear() {
        exposed.clear();
    }

    /** Reports each buffer that has been collected, once. Returns whether any is a new finding. */
    synchronized boolean reportCollected() {
        boolean isNew = false;
        for (int i = exposed.size() - 1; i >= 0; i--) {
            if (exposed.get(i).watch().isFreed()) {
                isNew |= ledger.faults.add(
                        MpiBufferCollectedEvent::new,
                        exposed.remove(i).site(),
                        "collected",
                        "its window was still open to other ranks",
                        1,
                        null);
            }
        }
        return isNew;
    }

    /** An address of 0 stands for all the window's buffers. */
    private void withdraw(long window, long address) {
        for (int i = exposed.size() - 1; i >= 0; i--) {
            if (exposed.get(i).window() == window
                    && (address == 0 || exposed.get(i).address() == address)) {
                exposed.remove(i).watch().addUsers(-1);
            }
        }
    }

    private static long handle(Object window) {
        return ((Mpi.Handle) window).nativescopeHandle();
    }
}
