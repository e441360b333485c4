package io.nativescope.ledger.sites;

import io.nativescope.events.SiteEvent;
import io.nativescope.terms.Blame;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;

/** Turns stacks into {@link Site}s, one for each distinct stack and kind. */
public final class Sites {
    public static final int MAX_FRAMES = 64;

    private static final int SITE_BYTES = 900;
    private static final int FRAME_BYTES = 96;

    private final LongPredicate takeMemory;
    private final Map<Key, Site> byStack = new ConcurrentHashMap<>();
    private final Map<StackTraceElement, StackTraceElement> sharedFrames = new HashMap<>();
    private final Libraries libraries = new Libraries();
    private final Jars jars = new Jars();
    private final SeenStacks seen = new SeenStacks();
    private final StackTaker taker = new StackTaker();
    private final RunningTests tests = new RunningTests();
    private final Map<String, List<Site>> byTest = new HashMap<>();
    private final boolean splitsByTest;
    private volatile Site[] byId = new Site[64];
    private volatile int count;
    private volatile long chunk;

    /**
     * @param takeMemory is asked for the bytes of each new site, and may refuse
     * @param splitsByTest whether one stack makes a site for each test that it occurs in. That would hide growth across tests.
     */
    public Sites(LongPredicate takeMemory, boolean splitsByTest) {
        this.splitsByTest = splitsByTest;
        this.takeMemory = takeMemory;
    }

    /** Keeps the blame for a library's kinds off its packages and those under them, so that it falls on the library's caller.
     * With {@code inFirstRelease}, that release could have watched it too, so that its baselines depend on these packages.
     */
    public void addLibrary(List<String> packages, List<String> kinds, boolean inFirstRelease) {
        libraries.add(packages, kinds);
        libraries.addOfFirstRelease(inFirstRelease ? packages : List.of());
    }

    public List<String> packagesOf(String kind) {
        return libraries.of(kind);
    }

    public boolean isInALibrary(Frame frame) {
        return !libraries.around(frame).isEmpty();
    }

    public SeenStacks seen() {
        return seen;
    }

    public Jars jars() {
        return jars;
    }

    /** Returns the caller's site, or {@code unsampled} if there is no room for another. */
    public Site here(Site unsampled) {
        return here(unsampled, 0, null);
    }

    /** The same, with a function that mends the stack, and a number for all else that its result depends on. */
    public Site here(Site unsampled, int context, UnaryOperator<StackTraceElement[]> mend) {
        Throwable stack = taker.take();
        List<RunningTests.Test> running = splitsByTest && unsampled.isJudgedOneByOne() ? tests.current() : List.of();
        long key = seen.key(
                stack, ((long) context << Integer.SIZE | unsampled.id()) + 0x9E3779B97F4A7C15L * running.hashCode());
        Site known = seen.get(key);
        if (known != null && (running.isEmpty() || running.equals(known.tests()))) {
            return known;
        }
        StackTraceElement[] frames = mend == null ? stack.getStackTrace() : mend.apply(stack.getStackTrace());
        return seen.put(key, of(new Key(unsampled, withoutAgent(frames, MAX_FRAMES), running)));
    }

    public RunningTests tests() {
        return tests;
    }

    /** The sites that arose while a test of this name ran. */
    public synchronized List<Site> inTest(String name) {
        return List.copyOf(byTest.getOrDefault(name, List.of()));
    }

    /** Returns the site of a stack, or {@code unsampled} if there is no room for another. */
    public Site of(StackTraceElement[] stack, Site unsampled) {
        return of(new Key(unsampled, withoutAgent(stack, MAX_FRAMES), List.of()));
    }

    private Site of(Key key) {
        Site site = byStack.get(key);
        return site != null ? site : add(key);
    }

    /** Makes a site that knows at most which function was called. */
    public synchronized Site stackless(String kind, KindTraits traits, StackTraceElement function) {
        StackTraceElement[] frames = function == null ? new StackTraceElement[0] : new StackTraceElement[] {function};
        return register(new Site(
                count, kind, traits, frames, List.of(), new Blamed(frames.length - 1, -1, frames.length - 1), null));
    }

    /** Counts opens at a site. A sampled open has the weight of all those that it stands for. */
    public void countOpens(Site site, long weight) {
        site.opened.addAndGet(weight);
    }

    public SiteEvent describe(Site site) {
        return site.event(jars);
    }

    /** Makes sure that the current chunk holds the site's stack. Call it before writing an event that names it. */
    public void write(Site site) {
        site.writeOnce(chunk, jars);
    }

    public Site byId(int id) {
        return byId[id];
    }

    public int count() {
        return count;
    }

    public synchronized void beginChunk() {
        chunk++;
    }

    private synchronized Site add(Key key) {
        Site known = byStack.get(key);
        if (known != null) {
            return known;
        }
        long bytes = SITE_BYTES;
        for (StackTraceElement frame : key.frames) {
            bytes += sharedFrames.containsKey(frame) ? 4 : FRAME_BYTES;
        }
        if (!takeMemory.test(bytes)) {
            return key.unsampled;
        }
        Arrays.setAll(key.frames, i -> sharedFrames.computeIfAbsent(key.frames[i], frame -> frame));
        Site site = register(new Site(
                count,
                key.unsampled.kind(),
                key.unsampled.traits(),
                key.frames,
                key.tests.isEmpty() ? tests.in(key.frames) : key.tests,
                blame(key.frames, key.unsampled.kind()),
                key.unsampled));
        byStack.put(key, site);
        for (RunningTests.Test test : site.tests()) {
            byTest.putIfAbsent(test.name(), new ArrayList<>());
            byTest.get(test.name()).add(site);
        }
        return site;
    }

    private Site register(Site site) {
        Site[] all = count < byId.length ? byId : Arrays.copyOf(byId, 2 * count);
        all[count] = site;
        byId = all;
        count++;
        return site;
    }

    private Blamed blame(StackTraceElement[] stack, String kind) {
        List<Frame> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            frames.add(Frame.of(frame));
        }
        int first = Blame.calleeFrames(frames);
        List<String> packages = frames.isEmpty() ? List.of() : libraries.of(kind, frames.get(0));
        int site = Blame.site(
                frames, first, frame -> frame.isIn(packages) && !isLibrarysTest(frame, frames.get(0), packages));
        return new Blamed(
                site,
                Blame.caller(frames, site, jars::isOwn),
                Blame.site(frames, first, frame -> frame.isIn(libraries.ofFirstRelease())));
    }

    /** A library's tests share its package, and not its jar or folder. A library inside the main jar shares both. */
    private boolean isLibrarysTest(Frame frame, Frame called, List<String> packages) {
        return called.isIn(packages) && jars.isOwn(frame) && jars.areApart(frame.type(), called.type());
    }

    /** Woven code enters the agent through the bridge and a library through the API, so that frame and all inside it are the agent's. */
    public static StackTraceElement[] withoutAgent(StackTraceElement[] stack, int mostFrames) {
        int first = 0;
        for (int i = 0; i < Math.min(stack.length, 16); i++) {
            String type = stack[i].getClassName();
            if (type.startsWith("java.nativescope.")
                    || type.startsWith("io.nativescope.api.")
                    || stack[i].getMethodName().startsWith(Frame.WRAPPED_NATIVE)) {
                first = i + 1;
            }
        }
        return Arrays.copyOfRange(stack, first, first + Math.min(stack.length - first, mostFrames));
    }

    private static final class Key {
        final Site unsampled;
        final StackTraceElement[] frames;
        final List<RunningTests.Test> tests;
        private final int hash;

        Key(Site unsampled, StackTraceElement[] frames, List<RunningTests.Test> tests) {
            this.tests = tests;
            this.unsampled = unsampled;
            this.frames = frames;
            int sum = 31 * unsampled.id() + tests.hashCode();
            for (StackTraceElement frame : frames) {
                sum = 31 * (31 * sum + frame.getMethodName().hashCode()) + frame.getLineNumber();
            }
            hash = sum;
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key
                    && unsampled == key.unsampled
                    && Arrays.equals(frames, key.frames)
                    && tests.equals(key.tests);
        }
    }
}
