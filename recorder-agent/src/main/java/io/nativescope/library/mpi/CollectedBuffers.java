package io.nativescope.library.mpi;

import io.nativescope.bridge.Hooks;
import io.nativescope.bridge.Mpi;
import io.nativescope.events.MpiBufferCollectedEvent;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.sites.Origin;
import io.nativescope.recording.Flusher;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** Finds the active requests whose buffers have been collected, and gets that on disk before MPI touches the memory. */
final class CollectedBuffers {
    /** How many requests an application thread looks at after a collection. The agent's own thread looks at all. */
    private static final int NEWEST = 4096;

    /** How many freed requests are watched. */
    private static final int FREED = 64;

    private final Ledger ledger;
    private final PendingRequests posts;
    private final WindowBuffers windows;
    private final Flusher flusher;
    private final Predicate<PendingRequest> hasNewlyLostBuffer = post -> (post.active || post.freedWhileActive)
            && !post.lossReported
            && (isFreed(post.buffer) || isFreed(post.secondBuffer));

    /**
     * Requests that were freed while active. The program can learn that they are complete only from a later message, so
     * they need their buffers at least until its next call that is neither a post nor a free.
     */
    private ArrayDeque<PendingRequest> freed = new ArrayDeque<>();

    /** Those that were freed before the latest call. They are dropped, unless that call told the program nothing. */
    private ArrayDeque<PendingRequest> setAside = new ArrayDeque<>();

    private volatile boolean hasSetAside;

    /** The canary is also cleared to hear of the next call, so this tells whether there was a collection. */
    private WeakReference<Object> sinceSearch = new WeakReference<>(null);

    CollectedBuffers(Ledger ledger, PendingRequests posts, WindowBuffers windows, Flusher flusher) {
        this.windows = windows;
        this.flusher = flusher;
        this.ledger = ledger;
        this.posts = posts;
    }

    /** Open MPI moves data only inside its calls, so holding a call back until the finding is safe wins the race. */
    synchronized void beforeCall() {
        if (Mpi.canary.refersTo(null)) {
            // Made first, so that a collection during the search clears it again.
            WeakReference<Object> next = new WeakReference<>(new Object());
            if (sinceSearch.refersTo(null)) {
                sinceSearch = new WeakReference<>(new Object());
                report(posts.amongNewest(NEWEST, hasNewlyLostBuffer));
                report(freed);
                // A window's buffer that dies after its last use is harmless if the next call frees the window.
                if (!posts.isFinalised() && windows.reportCollected()) {
                    flusher.flush();
                }
            }
            setAside.clear();
            swapFreed();
            Mpi.canary = next;
            if (hasSetAside) {
                Mpi.canary.clear();
            }
        }
    }

    synchronized void freedWhileActive(PendingRequest post) {
        callToldNothing();
        post.freedWhileActive = true;
        if (freed.size() == FREED) {
            freed.remove();
        }
        freed.add(post);
        Mpi.canary.clear();
    }

    /** The latest call only posted or freed a request. */
    void callToldNothing() {
        if (hasSetAside) {
            synchronized (this) {
                if (freed.isEmpty()) {
                    swapFreed();
                }
            }
        }
    }

    private void swapFreed() {
        ArrayDeque<PendingRequest> other = setAside;
        setAside = freed;
        freed = other;
        hasSetAside = !setAside.isEmpty();
    }

    /** A persistent request's buffer may have been collected between two starts. */
    void started(PendingRequest post) {
        if (!post.lossReported && isFreed(post.buffer)) {
            report(List.of(post));
        }
    }

    /** Never returns. It is for collections that come while the program is inside MPI, or far from it. */
    void watch(ReferenceQueue<Buffer> collected) {
        while (true) {
            try {
                collected.remove();
                while (collected.poll() != null) {
                    // One sweep serves them all.
                }
                Hooks.deliverErrors();
                report(posts.where(hasNewlyLostBuffer));
                synchronized (this) {
                    report(freed);
                }
            } catch (InterruptedException | OutOfMemoryError ignored) {
                // The next collection brings another chance.
            }
        }
    }

    /** A call that comes meanwhile finds the canary gone, and waits for this lock. */
    private synchronized void report(Collection<PendingRequest> found) {
        boolean isNew = false;
        for (PendingRequest post : found) {
            if (hasNewlyLostBuffer.test(post)) {
                Mpi.canary.clear();
                post.lossReported = true;
                isNew |= !posts.isFinalised() && report(post);
            }
        }
        if (isNew) {
            flusher.flush();
        }
    }

    private static boolean isFreed(Buffers.Watch watch) {
        return watch != null && watch.isFreed();
    }

    private boolean report(PendingRequest post) {
        int siteId = Origin.siteId(post.origin);
        String detail = post
                + (post.freedWhileActive
                        ? " was freed while active, and nothing had shown it to be complete"
                        : " was still active");
        if (!Origin.isSampled(post.origin)) {
            OptionalInt likeliest = post.operation.likeliestSite(post.tag, post.count);
            siteId = likeliest.orElse(siteId);
            detail += likeliest.isPresent() ? "; its line is inferred from sampled posts like it" : "";
        }
        return ledger.faults().add(MpiBufferCollectedEvent::new, ledger.sites().byId(siteId), "collected", detail, 1);
    }
}
