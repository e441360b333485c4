package io.nativescope.ledger.census;

import io.nativescope.jit.Stable;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.uses.LastUses;
import io.nativescope.ledger.uses.Trail;
import io.nativescope.terms.KindTraits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** A type of live thing, such as {@code hdf5.dataspace} or {@code malloc}. It decides how closely its calls are looked at. */
public final class Kind {
    /** A rise smaller than this is taken for calls that happened to be in flight. */
    private static final int RISE = 16;

    // How many reviews a close look lasts.
    private static final int SHORT_LOOK = 10;
    private static final int LONG_LOOK = 600;

    /** The closes that an error has kept from the ledger. It is a field because the stack may have no room for a call. */
    public volatile int missedCloses;

    public final String name;
    public final String noun;
    public final String advice;

    public final KindTraits traits;

    @Stable
    public final CallCounts calls = new CallCounts();

    private final List<Source> sources = new CopyOnWriteArrayList<>();
    private final AtomicLong opened = new AtomicLong();
    private final AtomicLong recorded = new AtomicLong();
    private final Map<Site, Sample> lost = new HashMap<>();
    private final Map<Site, LastUses> usesOfLost = new HashMap<>();
    private final Map<Site, Sample> late = new HashMap<>();
    private volatile boolean misused;
    private volatile int reviewsLeftRecording;
    private volatile int reviewsLeftGrowing;
    private long closedUnseen;
    private long lastBalance;
    private long lastLive;
    private long mark;
    private long highest;
    private int reviewsSinceHighest;
    private int doubted;
    private long doubtedSince;

    public Kind(String name, String noun, String advice, KindTraits traits) {
        this.name = name;
        this.noun = noun;
        this.advice = advice;
        this.traits = traits;
    }

    public void add(Source source) {
        sources.add(source);
    }

    /** Counts opens that have a record. */
    public void countOpens(long opens) {
        opened.addAndGet(opens);
    }

    public long opened() {
        return opened.get() + calls.opened();
    }

    public void countRecords(long change) {
        recorded.addAndGet(change);
    }

    /** Keeps count of an object that has died unclosed. Its trail may be null. */
    public void addLost(Sample sample, Trail trail) {
        countRecords(sample.handles());
        synchronized (lost) {
            add(sample, lost);
            usesOfLost.putIfAbsent(sample.site(), new LastUses());
            usesOfLost.get(sample.site()).addLost(trail);
        }
    }

    /** Keeps count of a handle that a cleaner or a finalizer has freed. */
    public void addLate(Sample sample) {
        add(sample, late);
    }

    private static void add(Sample sample, Map<Site, Sample> sums) {
        synchronized (sums) {
            Sample before = sums.get(sample.site());
            sample.site().addUsers(before == null ? 1 : 0);
            sums.put(sample.site(), sample.plus(before != null ? before : new Sample(null, 0, 0, 0, 0, 0)));
        }
    }

    /** Adds the objects that have died unclosed to a census of the table's records. */
    public void countLost(Census census) {
        synchronized (lost) {
            lost.values().forEach(sample -> census.add(sample).lost += sample.handles());
            usesOfLost.forEach((site, uses) -> census.rows.get(site).lastUses.addLost(uses));
        }
    }

    /** Adds to a census all that has no record, and works the estimates out. */
    public void complete(Census census) {
        sources.forEach(source -> source.count(census));
        synchronized (this) {
            long balance = calls.balance();
            census.opened += opened();
            census.closedUnseen = closedUnseen + Math.max(0, -balance);
            census.estimate(balance, calls.widestInterval());
            noteMissedCloses();
            census.doubt(doubted, doubtedSince);
        }
    }

    /** The handles that were left to a cleaner or a finalizer. */
    public Census late() {
        Census census = new Census();
        synchronized (late) {
            late.values().forEach(census::add);
        }
        census.estimate(census.sampledUnrecorded(), 0);
        return census;
    }

    /** How many are live, by the counts alone. */
    public long live() {
        long live = recorded.get() + Math.max(0, calls.balance());
        for (Source source : sources) {
            live += source.live();
        }
        return live;
    }

    /** Call once a second. A busy opener is sampled only while the kind's opens and closes balance. */
    public synchronized void review() {
        reviewsLeftRecording = Math.max(0, reviewsLeftRecording - 1);
        reviewsLeftGrowing = Math.max(0, reviewsLeftGrowing - 1);
        noteMissedCloses();
        // Other threads count on while the sums are taken, so a figure must show in two reviews.
        long balance = calls.balance();
        long surplus = Math.max(0, -Math.max(balance, lastBalance));
        lastBalance = balance + surplus;
        if (surplus > 0) {
            closedUnseen += surplus;
            calls.rebase(surplus);
            // Closes that match no open could hide a leak.
            recordAll();
        }
        long live = live();
        reviewLevel(Math.min(live, lastLive));
        lastLive = live;
    }

    private void reviewLevel(long level) {
        reviewsSinceHighest = Math.min(reviewsSinceHighest + 1, LONG_LOOK);
        if (level >= highest + RISE) {
            // A slow leak passes its own height again and again. The look lasts until it would next do so.
            recordAll(Math.min(3 * reviewsSinceHighest, LONG_LOOK));
            highest = level;
            reviewsSinceHighest = 0;
        }
        if (level >= mark + RISE) {
            mark = level;
            reviewsLeftGrowing = SHORT_LOOK;
            recordAll();
        } else {
            // The mark sinks slowly, so that one old burst cannot hide a later leak.
            mark -= Math.max(0, mark - level) / 64;
        }
    }

    private void noteMissedCloses() {
        if (missedCloses != doubted) {
            doubted = missedCloses;
            doubtedSince = Clock.now();
        }
    }

    /** Has every open get a record, for the next ten seconds. */
    public void recordAll() {
        recordAll(SHORT_LOOK);
    }

    /** The same for ten minutes, after a sign of a fault that may be rare. */
    public void recordAllForLong() {
        recordAll(LONG_LOOK);
    }

    private void recordAll(int reviews) {
        reviewsLeftRecording = Math.max(reviewsLeftRecording, reviews);
    }

    /** Whether a busy opener's handles may go without a record. */
    public boolean isSteady() {
        return reviewsLeftRecording == 0;
    }

    public boolean isGrowing() {
        return reviewsLeftGrowing > 0;
    }

    /** From now on its closes get more stacks, and for a while every handle gets a record. */
    public void markMisused() {
        misused = true;
        recordAllForLong();
    }

    public boolean wasMisused() {
        return misused;
    }
}
