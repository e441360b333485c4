package io.nativescope.library.mpi;

import io.nativescope.events.MpiTrafficEvent;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.sites.Site;
import java.util.HashMap;
import java.util.Map;

/** Counts requests by operation, peer and site. Only those whose stack was taken come here, so the rest pay nothing. */
final class Traffic implements SnapshotWriter {
    private static final int MAX_ROUTES = 4096;

    private record Route(String operation, int peer, Site site) {
        static Route of(PendingRequest post) {
            return new Route(post.operation.name, post.peer, post.site());
        }
    }

    private static final class Counts {
        long posts;
        long pending;
    }

    private final PendingRequests posts;
    private final Map<Route, Counts> routes = new HashMap<>();

    Traffic(PendingRequests posts) {

        this.posts = posts;
    }

    synchronized void add(PendingRequest post) {
        Route route = Route.of(post);
        if (routes.size() < MAX_ROUTES || routes.containsKey(route)) {
            routes.computeIfAbsent(route, key -> new Counts()).posts += post.record.standsFor();
        } else {
            posts.ledger.coverage.set("MPI traffic", Status.DROPPED, "too many pairs of site and peer to count");
        }
    }

    @Override
    public synchronized void write(boolean all) {
        Map<Route, Long> pending = new HashMap<>();
        for (PendingRequest post : posts.all()) {
            pending.merge(Route.of(post), post.record.standsFor(), Long::sum);
        }
        routes.forEach((route, counts) -> {
            MpiTrafficEvent event = new MpiTrafficEvent();
            event.operation = route.operation();
            event.peer = route.peer();
            event.siteId = route.site().id;
            event.site = route.site().line;
            event.posts = counts.posts;
            event.leftPending = pending.getOrDefault(route, 0L) - counts.pending;
            counts.posts = 0;
            counts.pending = pending.getOrDefault(route, 0L);
            if (event.posts != 0 || event.leftPending != 0) {
                posts.ledger.sites.write(route.site());
                event.commit();
            }
        });
        routes.values().removeIf(counts -> counts.pending == 0);
    }
}
