package io.nativescope.ledger.sites;

import io.nativescope.events.SiteEvent;
import io.nativescope.terms.Blame;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A whole stack at which something was opened or went wrong. It holds only text, so it keeps no class alive. */
public final class Site {
    /** Since the table filled, one of its handles in {@code 2^thinning} gets a record. */
    public volatile int thinning;

    // These two are set in the site without a stack, for its opener: that all its handles need a record, and that most
    // get none just now.
    public volatile boolean isAlwaysRecorded;
    public volatile boolean isSkipping;

    // These two are set where the C library's hooks have seen the call: the library that made it, and its frames as in
    // NativeStackEvent.
    public volatile String library = "";
    public volatile String nativeStack = "";

    /** As in {@code BlockSnapshotEvent}. */
    public volatile long lateAtOnce;

    public final int id;
    public final String kind;
    public final KindTraits traits;

    /** The frame to blame, as a stack trace would print it. */
    public final String line;

    /** The site that takes the handles of the same opener for which no stack was taken. */
    public final Site stackless;

    /** The tests that it arose in. If they have several names, they ran at once, and it is the work of one. */
    public final List<RunningTests.Test> tests;

    /** The class of its first frame in the application's own code, or an empty string. */
    public final String ownClass;

    private final StackTraceElement[] frames;
    final Blame blamed;

    private final String author;

    private final AtomicLong opened = new AtomicLong();
    private final AtomicInteger users = new AtomicInteger();
    volatile boolean isRetired;
    private volatile long writtenInChunk = -1;

    Site(
            int id,
            String kind,
            KindTraits traits,
            StackTraceElement[] frames,
            List<RunningTests.Test> tests,
            Blame blamed,
            String ownClass,
            Site stackless) {
        this.id = id;
        this.kind = kind;
        this.traits = traits;
        this.tests = tests;
        this.frames = frames;
        this.blamed = blamed;
        this.ownClass = ownClass;
        line = text(blamed.site());
        // What JNI code takes, the native method's own code must release.
        author = blamed.site() < 0 ? "" : authorFrom(traits.family().isTakenByNativeCode() ? 0 : blamed.site());
        this.stackless = stackless == null ? this : stackless;
    }

    /** A language's runtime only makes the call that its caller has asked for. */
    private String authorFrom(int first) {
        for (int i = first; i < frames.length; i++) {
            Frame frame = Frame.of(frames[i]);
            if (!WellKnown.isLanguage(frame.type()) && (i == first || !frame.isJdk())) {
                return frame.type();
            }
        }
        return frames[first].getClassName();
    }

    /** How many handles were opened here. It is an estimate if stacks were sampled. */
    public long opened() {
        return opened.get();
    }

    /** A sampled open has the weight of all those that it stands for. */
    public void countOpens(long weight) {
        opened.addAndGet(weight);
    }

    /** Counts the live records, and whatever else needs the site to keep its id. {@link Sites} may retire one that has none. */
    public void addUsers(int change) {
        users.addAndGet(change);
    }

    public int users() {
        return users.get();
    }

    /** Whether its stack, should it come again, gets a new site. */
    public boolean isRetired() {
        return isRetired;
    }

    public boolean hasStack() {
        return stackless != this;
    }

    /** Whether any event has named it. */
    public boolean wasWritten() {
        return writtenInChunk >= 0;
    }

    public StackTraceElement[] frames() {
        return frames.clone();
    }

    /** Whether the function that was called is the JDK's. */
    public boolean isInJdk() {
        return frames.length > 0 && Frame.of(frames[0]).isJdk();
    }

    /** Whether a thread with this stack is at this site. Such a stack, unlike a throwable's, shows lambdas' frames. */
    public boolean isAt(StackTraceElement[] stack) {
        int matched = 0;
        for (int i = 0; i < stack.length && matched < frames.length && (matched > 0 || i < 2); i++) {
            matched += Frame.of(stack[i]).equals(Frame.of(frames[matched])) ? 1 : 0;
        }
        return matched > 0 && matched == frames.length;
    }

    private String text(int index) {
        return index < 0 ? "" : Frame.of(frames[index]).asInATrace();
    }

    /** Whether a single one of its handles can be a fault. Others count only in numbers, which tests must not divide. */
    boolean isJudgedOneByOne() {
        return !traits.collectable()
                && traits.family() != KindTraits.Family.REFERENCE
                && traits.family() != KindTraits.Family.SEGMENT
                && !traits.family().comesInCrowds();
    }

    void writeOnce(long chunk, Jars jars) {
        if (writtenInChunk != chunk) {
            writtenInChunk = chunk;
            event(jars).commit();
        }
    }

    SiteEvent event(Jars jars) {
        SiteEvent event = new SiteEvent();
        event.siteId = id;
        event.site = line;
        event.caller = text(blamed.caller());
        event.lastUse = stackless.traits == Sites.OF_A_USE;
        event.stack = Frame.text(frames);
        event.nativeStack = nativeStack;
        event.jar = author.isEmpty() ? "" : jars.libraryOf(author);
        Set<String> names = new LinkedHashSet<>();
        for (RunningTests.Test test : tests) {
            if (test.isMethod()) {
                names.add(test.name().replace('\n', ' '));
            }
        }
        event.tests = String.join("\n", names);
        return event;
    }
}
