package io.nativescope.library.mpi;

import io.nativescope.bridge.Hooks;
import io.nativescope.events.MpiBufferCollectedEvent;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.sites.Site;
import io.nativescope.recording.Flusher;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the active requests whose buffers have been collected, and gets that on disk before MPI touches the memory. */
final class CollectedBuffers {
    /** With more pending requests than this, an application thread leaves those with a record to the agent's own thread. */
    private static final int MANY = 4096;

    /** How many freed requests are watched. */
    private static final int FREED = 64;

    private final PendingRequests posts;
    private final Buffers buffers;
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
    private ArrayDeque<PendingRequest> freedEarlier = new ArrayDeque<>();

    private volatile boolean hasFreedEarlier;

    /** The canary is also cleared to hear of the next call, so this tells whether there was a collection. */
    private WeakReference<Object> sinceSearch = new WeakReference<>(null);

    /** Cleared by the next collection, and replaced when the buffers of active requests have been looked at. */
    private volatile WeakReference<Object> canary = new WeakReference<>(new Object());

    CollectedBuffers(PendingRequests posts, Buffers buffers, WindowBuffers windows, Flusher flusher) {
        this.buffers = buffers;
        this.windows = windows;
        this.flusher = flusher;

        this.posts = posts;
    }

    /** Open MPI moves data only inside its calls, so holding a call back until the finding is safe wins the race. */
    @ForceInline
    void beforeCall() {
        if (canary.refersTo(null)) {
            afterCollection();
        }
    }

    @DontInline
    private synchronized void afterCollection() {
        if (canary.refersTo(null)) {
            // Made first, so that a collection during the search clears it again.
            WeakReference<Object> next = new WeakReference<>(new Object());
            if (sinceSearch.refersTo(null)) {
                sinceSearch = new WeakReference<>(new Object());
                report(posts.kind.live() > MANY ? List.of() : posts.all());
                report(buffers.latestRequests());
                report(freed);
                // A window's buffer that dies after its last use is harmless if the next call frees the window.
                if (!posts.isFinalised && windows.reportCollected()) {
                    flusher.flush();
                }
            }
            freedEarlier.clear();
            swapFreed();
            canary = next;
            if (hasFreedEarlier) {
                canary.clear();
            }
        }
    }

    synchronized void freedWhileActive(PendingRequest post) {
        callCompletedNoRequest();
        post.freedWhileActive = true;
        if (freed.size() == FREED) {
            freed.remove();
        }
        freed.add(post);
        canary.clear();
    }

    /** The latest call only posted or freed a request. */
    void callCompletedNoRequest() {
        if (hasFreedEarlier) {
            synchronized (this) {
                if (freed.isEmpty()) {
                    swapFreed();
                }
            }
        }
    }

    private void swapFreed() {
        ArrayDeque<PendingRequest> other = freedEarlier;
        freedEarlier = freed;
        freed = other;
        hasFreedEarlier = !freedEarlier.isEmpty();
    }

    /** A persistent request's buffer may have been collected between two starts. */
    void started(PendingRequest post) {
        if (!post.lossReported && isFreed(post.buffer)) {
            report(List.of(post));
        }
    }

    /** Never returns. It is for collections that come while the program is inside MPI, or far from it. */
    void watch() {
        while (true) {
            try {
                buffers.collected.remove();
                while (buffers.collected.poll() != null) {
                    // One sweep serves them all.
                }
                Hooks.deliverErrors();
                report(Stream.concat(posts.all().stream(), buffers.latestRequests().stream())
                        .filter(hasNewlyLostBuffer)
                        .toList());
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
                canary.clear();
                post.lossReported = true;
                isNew |= !posts.isFinalised && report(post);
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
        Site site = post.site();
        String detail = post
                + (post.freedWhileActive
                        ? " was freed while active, and nothing had shown it to be complete"
                        : " was still active");
        if (!site.hasStack()) {
            Optional<Site> likeliest = post.operation.likeliestSite(post.tag, post.count);
            site = likeliest.orElse(site);
            detail += likeliest.isPresent() ? "; its line is inferred from sampled posts like it" : "";
        }
        return posts.ledger.faults.add(MpiBufferCollectedEvent::new, site, "collected", detail, 1, null);
    }
}
