package io.nativescope.ledger.uses;

import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.Frame;
import io.nativescope.terms.Mode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** Knows the handles that are being followed, and takes the stacks of their uses on a budget. */
public final class Follower {
    private static final int BITS = 12;
    /** 2% of one core. */
    private static final long NANOS_A_SECOND = 20_000_000;
    /** Lets check mode follow every handle of a short run. */
    private static final long NANOS_AT_FIRST = 500_000_000;
    /** When the time is spent no more handles are followed, and those under way may take this much more. */
    private static final long OVERDRAFT_NANOS = 20_000_000;
    /** A collection or a lost time slice in the middle of a stack walk is not the walk's cost. */
    private static final long MOST_NANOS_FOR_A_STACK = 100_000;

    private static final int REVIEWS_UNTIL_OFF = 5;
    private static final int FRAMES_OF_A_LIBRARY = 12;
    private static final int CALLERS = 8;

    /** Whether any handle is being followed. It is not volatile, so that a loop over a buffer reads it once. */
    public boolean isOn;

    private final Sites sites;
    private final boolean isChecking;
    /** A new trail takes the place of an old one with the same hash. */
    private final Trail[] trails = new Trail[1 << BITS];
    /** The methods that pass handles on, each as its class, a dot and its name. */
    private final Set<String> passers = ConcurrentHashMap.newKeySet();

    private final Map<String, Site> stackless = new ConcurrentHashMap<>();
    private final UnaryOperator<StackTraceElement[]> shorten = this::shortened;
    private final AtomicLong credit;
    private volatile int quietReviews;

    private record Touched(Site site) implements Use {
        @Override
        public String user() {
            return site.ownClass;
        }
    }

    public Follower(Sites sites, Mode mode) {
        this.sites = sites;
        isChecking = mode == Mode.CHECK;
        credit = new AtomicLong(isChecking ? NANOS_AT_FIRST : NANOS_A_SECOND);
    }

    /** Begins to follow a handle that has just been opened. Returns null if there is no time for that. */
    public Trail begin(long id, String kind) {
        if (credit.get() <= 0) {
            return null;
        }
        Trail trail = new Trail(id, kind);
        trails[slot(id)] = trail;
        quietReviews = 0;
        isOn = true;
        return trail;
    }

    /** Null unless a handle with this id is being followed. */
    public Trail find(long id) {
        Trail trail = trails[slot(id)];
        return trail != null && trail.key == ~id && !trail.isOver() ? trail : null;
    }

    private static int slot(long id) {
        return (int) (id * 0x9E3779B97F4A7C15L >>> Long.SIZE - BITS);
    }

    /** The current thread uses a handle, if that is of one of these kinds. {@code references} is as in a probe. */
    public void touch(Trail trail, List<String> kinds, int references) {
        if (credit.get() > -OVERDRAFT_NANOS && kinds.contains(trail.kind)) {
            long start = System.nanoTime();
            Site site = sites.here(stackless(trail.kind), 0, shorten);
            if (site.hasStack()) {
                trail.touch(new Touched(site), references);
            }
            credit.addAndGet(-Math.min(System.nanoTime() - start, MOST_NANOS_FOR_A_STACK));
        }
    }

    /** The site of a use that is known by one frame. */
    public Site siteOf(StackTraceElement frame) {
        return sites.of(new StackTraceElement[] {frame}, stackless(""));
    }

    private Site stackless(String kind) {
        if (!stackless.containsKey(kind)) {
            stackless.putIfAbsent(kind, sites.stackless(kind, Sites.OF_A_USE, null));
        }
        return stackless.get(kind);
    }

    /** Notes that a method gives handles to others. What those do is not the doing of its callers. */
    public void addPasser(String type, String method) {
        passers.add(type + '.' + method);
    }

    /** Whether the application made this call, and has not only passed something to a library that did. */
    public boolean isApplications(Site site) {
        return !site.ownClass.isEmpty() && firstOwn(site.frames()) >= 0;
    }

    /** The index of the application's first frame. If a passer or the end comes before it, the complement of that index. */
    private int firstOwn(StackTraceElement[] stack) {
        for (int i = 0; i < stack.length; i++) {
            if (passers.contains(stack[i].getClassName() + '.' + stack[i].getMethodName())) {
                return ~i;
            }
            if (sites.jars.isOwn(Frame.of(stack[i]))) {
                return i;
            }
        }
        return ~stack.length;
    }

    private StackTraceElement[] shortened(StackTraceElement[] whole) {
        StackTraceElement[] stack = Sites.withoutAgent(whole, Sites.MAX_FRAMES);
        int own = firstOwn(stack);
        return Arrays.copyOf(
                stack, own >= 0 ? Math.min(stack.length, own + CALLERS) : Math.min(~own, FRAMES_OF_A_LIBRARY));
    }

    /** Call once a second. */
    public void review() {
        credit.updateAndGet(left -> Math.max(left, Math.min(left + NANOS_A_SECOND, NANOS_A_SECOND)));
        if (isOn && !isChecking && ++quietReviews > REVIEWS_UNTIL_OFF) {
            isOn = false;
            Arrays.fill(trails, null);
        }
    }
}
