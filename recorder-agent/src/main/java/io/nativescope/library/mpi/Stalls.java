package io.nativescope.library.mpi;

import io.nativescope.events.MpiSnapshotEvent;
import io.nativescope.events.MpiWaitEvent;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.sites.Origin;
import io.nativescope.ledger.sites.Site;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Looks once a second for requests that are being waited for. A wait itself reads no clock. */
final class Stalls implements SnapshotWriter {
    private static final long NOTABLE_MILLIS = 2000;

    /** A wait is written at each look at first, and later only with snapshots. */
    private static final long EVERY_LOOK_MILLIS = 20_000;

    private static final int MAX_WRITTEN = 64;

    /** A wait as it was at the last look. */
    private record Wait(PendingRequest post, int number, int attempts, long since, long millis, boolean polled) {
        boolean goesOn() {
            return post.waitsEnded == number;
        }
    }

    private final Ledger ledger;
    private final PendingRequests posts;
    private final RequestEvents requestEvents;
    private Map<PendingRequest, Wait> seen = Map.of();
    private List<Wait> waits = List.of();
    private long look;

    Stalls(Ledger ledger, PendingRequests posts, RequestEvents requestEvents) {
        this.ledger = ledger;
        this.posts = posts;
        this.requestEvents = requestEvents;
    }

    synchronized void review() {
        long now = Clock.now();
        List<Wait> found = new ArrayList<>();
        Map<PendingRequest, Wait> before = seen;
        seen = new IdentityHashMap<>();
        for (PendingRequest post : posts.where(post -> post.waiting != PendingRequest.Waiting.NOT)) {
            Wait last = before.get(post);
            boolean polled = post.waiting == PendingRequest.Waiting.POLLING;
            // If no test has come since the last look, the program has gone on.
            boolean same = last != null && last.goesOn() && !(polled && last.attempts() == post.attempts);
            long since = same ? last.since() : now;
            Wait wait = new Wait(post, post.waitsEnded, post.attempts, since, now - since, polled);
            seen.put(post, wait);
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
        event.posted = posts.posted();
        event.live = posts.live();
        event.commit();
    }

    private void write(Wait wait) {
        Site site = ledger.sites().byId(Origin.siteId(wait.post().origin));
        Thread waiter = wait.post().waiter;
        if (!Origin.isSampled(wait.post().origin) && !wait.polled() && waiter != null) {
            // The post's stack was not taken, and the wait's is the next best.
            site = ledger.sites().of(waiter.getStackTrace(), site);
        }
        ledger.sites().write(site);
        MpiWaitEvent event = requestEvents.describe(new MpiWaitEvent(), wait.post());
        event.siteId = site.id();
        event.site = site.line();
        event.look = look;
        event.waited = wait.millis();
        event.polled = wait.polled();
        event.commit();
    }
}
