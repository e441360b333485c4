package io.nativescope.watch;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The JDK's parser takes megabytes for each JVM. So as many are followed as half of the heap can hold, and more take turns. */
final class Turns {
    private Turns() {}

    static void share(List<Feed> feeds) {
        long room = Runtime.getRuntime().maxMemory() / 2;
        List<Feed> inOrder =
                feeds.stream().sorted(Comparator.comparingLong(Feed::lastTurn)).toList();
        Map<Feed, Long> open = new LinkedHashMap<>();
        inOrder.stream().filter(Feed::hasTurn).forEach(feed -> open.put(feed, feed.heap()));
        // Chunks grow, so those that are open may no longer fit.
        makeRoom(open, room, 1);
        for (Feed feed : inOrder.stream().filter(Feed::wantsTurn).toList()) {
            long heap = feed.heap();
            if (!makeRoom(open, room - heap, 0)) {
                return;
            }
            feed.beginTurn();
            open.put(feed, heap);
        }
    }

    /** Ends the longest turns until the rest fit, or only so many are left. Returns whether it got there. */
    private static boolean makeRoom(Map<Feed, Long> open, long room, int fewest) {
        while (open.size() > fewest
                && open.values().stream().mapToLong(Long::longValue).sum() > room) {
            Optional<Feed> longest =
                    open.keySet().stream().filter(Feed::canEndTurn).findFirst();
            if (longest.isEmpty()) {
                return false;
            }
            longest.get().endTurn();
            open.remove(longest.get());
        }
        return true;
    }
}
