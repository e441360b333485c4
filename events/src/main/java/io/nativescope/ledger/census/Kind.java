package io.nativescope.ledger.census;

import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.KindTraits;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;

/** A type of handle, such as {@code hdf5.dataspace}, and all the places where handles of that sort are kept. */
public final class Kind {
    /** A rise smaller than this is taken for calls that happened to be in flight. */
    private static final int RISE = 16;

    private static final int REVIEWS_AFTER_A_RISE = 10;

    private final String name;
    private final String noun;
    private final String advice;
    private final KindTraits traits;
    private final Site overflow;
    private final List<HandleStore> stores = new CopyOnWriteArrayList<>();

    private final LongAdder closedUnseen = new LongAdder();
    private volatile boolean misused;
    private long highWater;
    private int reviewsLeftGrowing;

    public Kind(String name, String noun, String advice, KindTraits traits, Site overflow) {
        this.traits = traits;
        this.name = name;
        this.noun = noun;
        this.advice = advice;
        this.overflow = overflow;
    }

    public String name() {
        return name;
    }

    public String noun() {
        return noun;
    }

    public String advice() {
        return advice;
    }

    public KindTraits traits() {
        return traits;
    }

    public void add(HandleStore store) {
        stores.add(store);
    }

    /** Counts this kind's live handles by site. */
    public Census census(Sites sites) {
        Census census = new Census(sites, overflow);
        for (HandleStore store : stores) {
            store.count(census);
        }
        census.shareOutUnsampled();
        return census;
    }

    public long live() {
        long live = 0;
        for (HandleStore store : stores) {
            live += store.live();
        }
        return live;
    }

    /** Counts the close of a handle whose opening was not seen, as when it came before an attach. */
    public void countUnseenClose() {
        closedUnseen.increment();
    }

    public long closedUnseen() {
        return closedUnseen.sum();
    }

    public void review() {
        long live = live();
        if (live >= highWater + RISE) {
            highWater = live;
            reviewsLeftGrowing = REVIEWS_AFTER_A_RISE;
        } else {
            // The mark sinks slowly, so that one old burst cannot hide a later leak.
            highWater -= Math.max(0, highWater - live) / 64;
            reviewsLeftGrowing = Math.max(0, reviewsLeftGrowing - 1);
        }
    }

    public boolean isGrowing() {
        return reviewsLeftGrowing > 0;
    }

    public void markMisused() {
        misused = true;
    }

    public boolean wasMisused() {
        return misused;
    }
}
