package io.nativescope.mpi;

import io.nativescope.bridge.Mpi;
import io.nativescope.events.MpiBufferCollectedEvent;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Origin;
import io.nativescope.recording.Repository;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.OptionalInt;

/** Finds the active requests whose buffers have been collected, and gets that on disk before MPI touches the memory. */
final class Casualties {
    private final Ledger ledger;
    private final Posts posts;

    Casualties(Ledger ledger, Posts posts) {
        this.ledger = ledger;
        this.posts = posts;
    }

    /** Open MPI moves data only inside its calls, so holding a call back until the finding is safe wins the race. */
    synchronized void beforeCall() {
        if (Mpi.canary.refersTo(null)) {
            sweep();
        }
    }

    /** A persistent request's buffer may have been collected between two starts. */
    void started(Post post) {
        if (!post.casualty && isFreed(post.buffer)) {
            sweep();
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
                sweep();
            } catch (InterruptedException | OutOfMemoryError ignored) {
                // The next collection brings another chance.
            }
        }
    }

    private synchronized void sweep() {
        WeakReference<Object> next = new WeakReference<>(new Object());
        Mpi.canary.clear();
        try {
            boolean news = false;
            for (Post post : posts.where(
                    post -> post.active && !post.casualty && (isFreed(post.buffer) || isFreed(post.secondBuffer)))) {
                post.casualty = true;
                news |= !posts.isFinalised() && report(post);
            }
            if (news) {
                Repository.endChunk();
            }
        } finally {
            Mpi.canary = next;
        }
    }

    private static boolean isFreed(Buffers.Watch watch) {
        return watch != null && watch.isFreed();
    }

    private boolean report(Post post) {
        int siteId = Origin.siteId(post.origin);
        String detail = post + " was still active";
        if (!Origin.isSampled(post.origin)) {
            OptionalInt likeliest = post.operation.likeliestSite(post.tag, post.count);
            siteId = likeliest.orElse(siteId);
            detail += likeliest.isPresent() ? "; its line is inferred from sampled posts like it" : "";
        }
        return ledger.faults().add(MpiBufferCollectedEvent::new, ledger.sites().byId(siteId), "collected", detail, 1);
    }
}
