package io.nativescope.ledger;

import io.nativescope.events.KindEvent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** A sort of handle, such as {@code hdf5.dataspace}, and all the places where handles of that sort are kept. */
public final class Kind {
    /** A rise smaller than this is taken for calls that happened to be in flight. */
    private static final int RISE = 16;

    private static final int REVIEWS_AFTER_A_RISE = 10;

    private final String name;
    private final String noun;
    private final String advice;
    private final Site overflow;
    private final List<Holdings> holdings = new CopyOnWriteArrayList<>();
    private final Map<String, Opener> openers = new ConcurrentHashMap<>();
    private long highWater;
    private int reviewsLeftGrowing;

    Kind(String name, String noun, String advice, Site overflow) {
        this.name = name;
        this.noun = noun;
        this.advice = advice;
        this.overflow = overflow;
    }

    public String name() {
        return name;
    }

    public void add(Holdings place) {
        holdings.add(place);
    }

    /** Counts this kind's live handles by site. */
    public Census census(Sites sites) {
        Census census = new Census(sites, overflow);
        for (Holdings place : holdings) {
            place.count(census);
        }
        census.shareOutUnsampled();
        return census;
    }

    Opener opener(String function, Supplier<Opener> maker) {
        return openers.computeIfAbsent(function, key -> maker.get());
    }

    long live() {
        long live = 0;
        for (Holdings place : holdings) {
            live += place.live();
        }
        return live;
    }

    void review() {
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

    boolean isGrowing() {
        return reviewsLeftGrowing > 0;
    }

    void describe() {
        KindEvent event = new KindEvent();
        event.kind = name;
        event.noun = noun;
        event.advice = advice;
        event.commit();
    }
}
