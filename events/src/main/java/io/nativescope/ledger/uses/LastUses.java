package io.nativescope.ledger.uses;

import io.nativescope.ledger.sites.Site;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One site's followed handles, by the place that used each last. A trail is null for a handle that was not followed. */
public final class LastUses {
    private static final int MOST_PLACES = 32;

    private static final class Counts {
        final Holders holders = new Holders();
        long all;
        long settled;
        long lost;
    }

    private final Map<Use, Counts> byUse = new LinkedHashMap<>();

    /** A handle is settled once it is more than a second or two old. */
    public void addLive(Trail trail, boolean isSettled, String heldBy) {
        Counts counts = of(trail == null ? null : trail.last());
        counts.all++;
        counts.settled += isSettled ? 1 : 0;
        counts.holders.add(heldBy);
    }

    public void addLost(Trail trail) {
        addLost(trail == null ? null : trail.last(), 1);
    }

    public void addLost(LastUses others) {
        others.byUse.forEach((use, counts) -> addLost(use, counts.lost));
    }

    private void addLost(Use use, long handles) {
        Counts counts = of(use);
        counts.all += handles;
        counts.settled += handles;
        counts.lost += handles;
    }

    /** Without a use, or without room, the counts are thrown away. */
    private Counts of(Use use) {
        Counts counts = byUse.get(use);
        if (counts == null) {
            counts = new Counts();
            if (use != null && byUse.size() < MOST_PLACES) {
                byUse.put(use, counts);
            }
        }
        return counts;
    }

    public List<Site> sites() {
        return byUse.keySet().stream().map(Use::site).toList();
    }

    /** As in {@code HandleSnapshotEvent.lastUses}. */
    public String text() {
        StringJoiner lines = new StringJoiner("\n");
        byUse.forEach((use, counts) -> {
            String heldBy = counts.holders.commonest();
            lines.add(use.site().id + ":" + counts.all + ':' + counts.settled + ':' + counts.lost
                    + (heldBy == null ? "" : ':' + heldBy.replace('\n', '\t')));
        });
        return lines.toString();
    }
}
