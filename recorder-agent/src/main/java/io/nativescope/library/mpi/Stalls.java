package io.nativescope.library.mpi;

import io.nativescope.events.MpiSnapshotEvent;
import io.nativescope.events.MpiWaitEvent;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.sites.Site;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks once a second for requests that are being waited for. A wait itself reads no clock. */
final class Stalls implements SnapshotWriter {
    private static final long NOTABLE_MILLIS = 2000;

    /** A wait is written at each look at first, and later only with snapshots. */
    private static final long EVERY_LOOK_MILLIS = 20_000;

    private static final int MAX_WRITTEN = 64;
    private static final int THREADS = 1024;

    /** A wait as it was at the last look. */
    private record Wait(PendingRequest post, int number, int attempts, long since, long millis, boolean polled) {
        boolean goesOn() {
            return post.waitsEnded == number;
        }
    }

    private final PendingRequests posts;
    private final RequestEvents requestEvents;

    /** By a thread's id, a request of its latest wait, which leads to the others. That is how those that have no record are found. */
    private final PendingRequest[] latestWaits = new PendingRequest[THREADS];

    private Map<PendingRequest, Wait> seen = Map.of();
    private List<Wait> waits = List.of();
    private long look;

    Stalls(PendingRequests posts, RequestEvents requestEvents) {

        this.posts = posts;
        this.requestEvents = requestEvents;
    }

    /** The current thread begins a wait. */
    void began(PendingRequest post) {
        latestWaits[(int) Thread.currentThread().getId() & THREADS - 1] = post;
    }

    private List<PendingRequest> awaited() {
        Set<PendingRequest> found = new LinkedHashSet<>(seen.keySet());
        found.addAll(posts.all());
        for (PendingRequest post : latestWaits) {
            for (int i = 0; post != null && i < MAX_WRITTEN; i++, post = post.alsoAwaited) {
                found.add(post);
            }
        }
        return found.stream()
                .filter(post -> post.waiting != PendingRequest.Waiting.NOT)
                .toList();
    }

    synchronized void review() {
        long now = Clock.now();
        List<Wait> found = new ArrayList<>();
        Map<PendingRequest, Wait> before = seen;
        List<PendingRequest> awaited = awaited();
        seen = new IdentityHashMap<>();
        for (PendingRequest post : awaited) {
            Wait last = before.get(post);
            boolean polled = post.waiting == PendingRequest.Waiting.POLLING;
            // If no test has come since the last look, the program has gone on.
            boolean same = last != null && last.goesOn() && !(polled && last.attempts() == post.attempts);
            long since = same ? last.since() : now;
            Wait wait = new Wait(post, post.waitsEnded, post.attempts, since, now - since, polled);
            if (same || last == null) {
                seen.put(post, wait);
            }
            if (wait.millis() >= NOTABLE_MILLIS && found.size() < MAX_WRITTEN) {
                found.add(wait);
            }
        }
        boolean changed =
                found.size() != waits.size() || found.stream().anyMatch(wait -> wait.millis() < EVERY_LOOK_MILLIS);
        waits = found;
        if (changed) {
            write(false);
        }
    }

    @Override
    public synchronized void write(boolean all) {
        look++;
        for (Wait wait : waits) {
            if (wait.goesOn()) {
                write(wait);
            }
        }
        MpiSnapshotEvent event = new MpiSnapshotEvent();
        event.look = look;
        event.posted = posts.kind.opened();
        event.live = posts.kind.live();
        event.commit();
    }

    private void write(Wait wait) {
        Site site = wait.post().site();
        Thread waiter = wait.post().waiter;
        if (!site.hasStack() && !wait.polled() && waiter != null) {
            // The post's stack was not taken, and the wait's is the next best.
            site = posts.ledger.sites.of(waiter.getStackTrace(), site);
        }
        posts.ledger.sites.write(site);
        MpiWaitEvent event = requestEvents.describe(new MpiWaitEvent(), wait.post());
        event.siteId = site.id;
        event.site = site.line;
        event.look = look;
        event.waited = wait.millis();
        event.polled = wait.polled();
        event.commit();
    }
}
