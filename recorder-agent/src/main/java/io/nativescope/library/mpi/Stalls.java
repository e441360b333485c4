package io.nativescope.mpi;

import io.nativescope.events.MpiSnapshotEvent;
import io.nativescope.events.MpiWaitEvent;
import io.nativescope.ledger.Clock;
import io.nativescope.ledger.Contributor;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Origin;
import io.nativescope.ledger.Site;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Looks once a second for requests that are being waited for. A wait itself reads no clock. */
final class Stalls implements Contributor {
    private static final long NOTABLE_MILLIS = 2000;

    /** A wait is written at each look at first, and later only with snapshots. */
    private static final long NEWS_MILLIS = 20_000;

    private static final int MAX_WRITTEN = 64;

    /** A wait as it was at the last look. */
    private record Wait(Post post, int number, int attempts, long since, long millis, boolean polled) {
        boolean goesOn() {
            return post.waitsEnded == number;
        }
    }

    private final Ledger ledger;
    private final Posts posts;
    private final Lifecycle lifecycle;
    private Map<Post, Wait> seen = Map.of();
    private List<Wait> waits = List.of();
    private long look;

    Stalls(Ledger ledger, Posts posts, Lifecycle lifecycle) {
        this.ledger = ledger;
        this.posts = posts;
        this.lifecycle = lifecycle;
    }

    synchronized void review() {
        long now = Clock.now();
        List<Wait> found = new ArrayList<>();
        Map<Post, Wait> before = seen;
        seen = new IdentityHashMap<>();
        for (Post post : posts.where(post -> post.waiting != Post.Waiting.NOT)) {
            Wait last = before.get(post);
            boolean polled = post.waiting == Post.Waiting.POLLING;
            // If no test has come since the last look, the program has gone on.
            boolean same = last != null && last.goesOn() && !(polled && last.attempts() == post.attempts);
            long since = same ? last.since() : now;
            Wait wait = new Wait(post, post.waitsEnded, post.attempts, since, now - since, polled);
            seen.put(post, wait);
            if (wait.millis() >= NOTABLE_MILLIS && found.size() < MAX_WRITTEN) {
                found.add(wait);
            }
        }
        boolean news = found.size() != waits.size() || found.stream().anyMatch(wait -> wait.millis() < NEWS_MILLIS);
        waits = found;
        if (news) {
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
        MpiWaitEvent event = lifecycle.describe(new MpiWaitEvent(), wait.post());
        event.siteId = site.id();
        event.site = site.line();
        event.look = look;
        event.waited = wait.millis();
        event.polled = wait.polled();
        event.commit();
    }
}
