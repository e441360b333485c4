package io.nativescope.library.mpi;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.HandleStore;
import io.nativescope.ledger.sites.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The requests that have been neither completed nor freed. Most are in a {@link Lane}, and the rest in a list, the newest first. */
final class PendingRequests implements HandleStore {
    private static final int POST_BYTES = 256;
    private static final int RESERVED_AT_ONCE = 256;

    private static final int LANES = 64;

    /** By a thread's id. A thread whose lane is another's uses the list. */
    @Stable
    private final Lane[] lanes = new Lane[LANES];

    private final Ledger ledger;
    private PendingRequest first;
    private long size;
    private long room;
    private long posted;
    private long untracked;
    private boolean finalised;

    PendingRequests(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Returns whether there was room. A post for which there was none is only counted. */
    @ForceInline
    boolean add(PendingRequest post) {
        long thread = Thread.currentThread().getId();
        Lane lane = lanes[(int) thread & LANES - 1];
        return lane != null && lane.thread == thread && post.details == null && lane.add(post)
                || addToList(post, thread);
    }

    @DontInline
    private synchronized boolean addToList(PendingRequest post, long thread) {
        if (lanes[(int) thread & LANES - 1] == null) {
            lanes[(int) thread & LANES - 1] = new Lane(thread);
        }
        posted++;
        if (size == room && ledger.reserve((long) POST_BYTES * RESERVED_AT_ONCE)) {
            room += RESERVED_AT_ONCE;
        }
        if (size == room) {
            untracked++;
            return false;
        }
        post.next = first;
        if (first != null) {
            first.previous = post;
        }
        first = post;
        size++;
        return true;
    }

    @ForceInline
    void remove(PendingRequest post) {
        if (post.isInLane) {
            post.live = false;
        } else {
            removeFromList(post);
        }
    }

    @DontInline
    private synchronized void removeFromList(PendingRequest post) {
        if (!post.live) {
            return;
        }
        post.live = false;
        if (post.previous == null && first != post) {
            untracked = Math.max(0, untracked - 1);
            return;
        }
        if (post.previous == null) {
            first = post.next;
        } else {
            post.previous.next = post.next;
        }
        if (post.next != null) {
            post.next.previous = post.previous;
        }
        // Its next stays, for a reader that is standing on it.
        post.previous = null;
        size--;
        if (room - size >= 2 * RESERVED_AT_ONCE) {
            room -= RESERVED_AT_ONCE;
            ledger.giveBack((long) POST_BYTES * RESERVED_AT_ONCE);
        }
    }

    /** Takes no lock while it searches, so that a long list holds up no thread that posts. */
    List<PendingRequest> where(Predicate<PendingRequest> test) {
        return amongNewest(Long.MAX_VALUE, test);
    }

    List<PendingRequest> amongNewest(long count, Predicate<PendingRequest> test) {
        List<PendingRequest> found = inLanes();
        for (int i = found.size() - 1; i >= 0; i--) {
            if (!test.test(found.get(i))) {
                found.remove(i);
            }
        }
        long left = count;
        for (PendingRequest post = newest(); post != null && left-- > 0; post = post.next) {
            if (post.live && test.test(post)) {
                found.add(post);
            }
        }
        return found;
    }

    private synchronized List<PendingRequest> inLanes() {
        List<PendingRequest> found = new ArrayList<>();
        for (Lane lane : lanes) {
            if (lane != null) {
                lane.addLiveTo(found);
            }
        }
        return found;
    }

    private synchronized PendingRequest newest() {
        return first;
    }

    synchronized void clear() {
        for (PendingRequest post : inLanes()) {
            remove(post);
        }
        while (first != null) {
            remove(first);
        }
        untracked = 0;
    }

    synchronized void finalise() {
        finalised = true;
    }

    synchronized boolean isFinalised() {
        return finalised;
    }

    synchronized long posted() {
        long all = posted;
        for (Lane lane : lanes) {
            all += lane == null ? 0 : lane.posted();
        }
        return all;
    }

    @Override
    public synchronized long live() {
        return inLanes().size() + size + untracked;
    }

    @Override
    public synchronized void count(Census census) {
        List<PendingRequest> live = where(post -> true);
        census.addTotals(posted(), untracked);
        for (PendingRequest post : live) {
            if (finalised || post.wasDropped()) {
                census.addLost(post.origin, 1, 0);
            } else {
                long since = post.details == null ? 0 : post.details.since;
                census.add(Origin.siteId(post.origin), 1, Origin.weight(post.origin), since, null);
            }
        }
    }
}
