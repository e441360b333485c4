package io.nativescope.mpi;

import io.nativescope.events.MpiSnapshotEvent;
import io.nativescope.events.MpiWaitEvent;
import io.nativescope.ledger.Clock;
import io.nativescope.ledger.Contributor;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Origin;
import io.nativescope.ledger.Site;
import java.util.ArrayList;
import java.util.List;

/** Looks once a second for requests that are being waited for. A wait itself reads no clock. */
final class Stalls implements Contributor {
    private static final long NOTABLE_MILLIS = 2000;

    /** A wait is written at each look at first, and later only with snapshots. */
    private static final long NEWS_MILLIS = 20_000;

    private static final int MAX_WRITTEN = 64;

    private record Wait(Post post, long millis, boolean polled) {}

    private final Ledger ledger;
    private final Posts posts;
    private final Lifecycle lifecycle;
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
        for (Post post : posts.where(post -> post.waiting != Post.Waiting.NOT || post.waitingSince != 0)) {
            Post.Waiting waiting = post.waiting;
            post.waitingSince = waiting == Post.Waiting.NOT ? 0 : post.waitingSince == 0 ? now : post.waitingSince;
            if (waiting == Post.Waiting.POLLING) {
                // The next test sets it again. If none comes before the next look, the program has gone on.
                post.waiting = Post.Waiting.NOT;
            }
            long since = post.waitingSince;
            if (since != 0 && now - since >= NOTABLE_MILLIS && found.size() < MAX_WRITTEN) {
                found.add(new Wait(post, now - since, waiting == Post.Waiting.POLLING));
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
            if (wait.post().waitingSince != 0) {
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
