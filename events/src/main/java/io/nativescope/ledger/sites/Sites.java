package io.nativescope.ledger.sites;

import io.nativescope.events.SiteEvent;
import io.nativescope.terms.Blame;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Turns stacks into {@link Site}s, one for each distinct stack and kind. When they fill their memory, the unused ones are retired. */
public final class Sites {
    public static final int MAX_FRAMES = 64;
    /** The traits of the sites at which handles were only used. Like those of collectable kinds, they are not split by test. */
    public static final KindTraits OF_A_USE = new KindTraits(KindTraits.Family.HANDLE, KindTraits.Unit.HANDLES, true);

    private static final int SITE_BYTES = 900;
    private static final int FRAME_BYTES = 96;

    /** The newest sites stay, since their first users may not have been counted yet. */
    private static final int NEWEST = 16;

    /** A search for unused sites that frees little is followed by a pause of this many times its length. */
    private static final int PAUSE = 50;

    public final Libraries libraries = new Libraries();
    public final Jars jars = new Jars();
    public final SeenStacks seen = new SeenStacks();
    public final RunningTests tests = new RunningTests();
    private final long maxBytes;
    private final Runnable onFull;
    private final List<Runnable> beforeRetiring = new CopyOnWriteArrayList<>();
    private final Map<Key, Site> byStack = new ConcurrentHashMap<>();
    private final Map<StackTraceElement, StackTraceElement> sharedFrames = new HashMap<>();
    private final StackTaker taker = new StackTaker();
    private final Map<String, List<Site>> byTest = new HashMap<>();

    private final boolean splitsByTest;
    private volatile Consumer<Site> onRetired = site -> {};
    private volatile long chunk;
    private volatile long bytes;
    private volatile long nextSearch = System.nanoTime();
    private int nextId;

    /**
     * @param onFull is told when a stack gets no site, because all are in use
     * @param splitsByTest whether one stack makes a site for each test that it occurs in. That would hide growth across tests.
     */
    public Sites(long maxBytes, Runnable onFull, boolean splitsByTest) {
        this.maxBytes = maxBytes;
        this.onFull = onFull;
        this.splitsByTest = splitsByTest;
    }

    /** Adds a task that brings the counts of users up to date. It may run on an application thread. */
    public void beforeRetiring(Runnable task) {
        beforeRetiring.add(task);
    }

    /** The listener may run on an application thread. */
    public void onRetired(Consumer<Site> listener) {
        onRetired = listener;
    }

    /** Returns the caller's site, or {@code stackless} if there is no room for another. */
    public Site here(Site stackless) {
        return here(stackless, 0, null);
    }

    /** The same, with a function that mends the stack, and a number for all else that its result depends on. */
    public Site here(Site stackless, int context, UnaryOperator<StackTraceElement[]> mend) {
        Throwable stack = taker.take();
        List<RunningTests.Test> running = splitsByTest && stackless.isJudgedOneByOne() ? tests.current() : List.of();
        long key = seen.key(
                stack, ((long) context << Integer.SIZE | stackless.id) + 0x9E3779B97F4A7C15L * running.hashCode());
        Site known = seen.get(key);
        if (known != null && (running.isEmpty() || running.equals(known.tests))) {
            return known;
        }
        StackTraceElement[] frames = mend == null ? stack.getStackTrace() : mend.apply(stack.getStackTrace());
        return seen.put(key, of(new Key(stackless, withoutAgent(frames, MAX_FRAMES), running)));
    }

    /** The sites that arose while a test of this name ran. */
    public synchronized List<Site> inTest(String name) {
        return List.copyOf(byTest.getOrDefault(name, List.of()));
    }

    /** Returns the site of a stack, or {@code stackless} if there is no room for another. */
    public Site of(StackTraceElement[] stack, Site stackless) {
        return of(new Key(stackless, withoutAgent(stack, MAX_FRAMES), List.of()));
    }

    /** The same, for a call that another thread has just made. Unless its stack names a test that runs, it is of all that do. */
    public Site ofRecent(StackTraceElement[] stack, Site stackless) {
        StackTraceElement[] frames = withoutAgent(stack, MAX_FRAMES);
        return of(new Key(stackless, frames, splitsByTest && !tests.runsIn(frames) ? tests.current() : List.of()));
    }

    private Site of(Key key) {
        Site site = byStack.get(key);
        if (site == null && bytes >= maxBytes && System.nanoTime() - nextSearch >= 0) {
            long start = System.nanoTime();
            retireUnused();
            nextSearch = start + (bytes > maxBytes - maxBytes / 8 ? PAUSE * (System.nanoTime() - start) : 0);
        }
        return site != null ? site : add(key);
    }

    /** Makes a site that knows at most which function was called. */
    public synchronized Site stackless(String kind, KindTraits traits, StackTraceElement function) {
        StackTraceElement[] frames = function == null ? new StackTraceElement[0] : new StackTraceElement[] {function};
        return new Site(nextId++, kind, traits, frames, List.of(), new Blame(frames.length - 1, -1), "", null);
    }

    public SiteEvent describe(Site site) {
        return site.event(jars);
    }

    /** Makes sure that the current chunk holds the site's stack. Call it before writing an event that names it. */
    public void write(Site site) {
        site.writeOnce(chunk, jars);
    }

    /** Those that have a stack, and have not been retired. */
    public Collection<Site> all() {
        return Collections.unmodifiableCollection(byStack.values());
    }

    /** The heap that they take. */
    public long bytes() {
        return bytes;
    }

    public synchronized void beginChunk() {
        chunk++;
    }

    private synchronized Site add(Key key) {
        if (byStack.containsKey(key)) {
            return byStack.get(key);
        }
        if (bytes >= maxBytes) {
            onFull.run();
            return key.stackless;
        }
        Blame blamed = blame(key.frames, key.stackless.kind);
        Site site = new Site(
                nextId++,
                key.stackless.kind,
                key.stackless.traits,
                key.frames,
                key.tests.isEmpty() ? tests.in(key.frames) : key.tests,
                blamed,
                ownClass(key.frames, blamed),
                key.stackless);
        index(key.frames, site);
        byStack.put(key, site);
        return site;
    }

    private void index(StackTraceElement[] frames, Site site) {
        long size = SITE_BYTES;
        for (int i = 0; i < frames.length; i++) {
            StackTraceElement shared = sharedFrames.putIfAbsent(frames[i], frames[i]);
            frames[i] = shared != null ? shared : frames[i];
            size += shared != null ? 4 : FRAME_BYTES;
        }
        for (RunningTests.Test test : site.tests) {
            byTest.putIfAbsent(test.name(), new ArrayList<>());
            byTest.get(test.name()).add(site);
        }
        bytes += size;
    }

    /** Whoever still refers to a retired site, as a closed handle may, can go on using it. */
    public void retireUnused() {
        for (Runnable task : beforeRetiring) {
            task.run();
        }
        List<Site> retired = new ArrayList<>();
        synchronized (this) {
            bytes = 0;
            sharedFrames.clear();
            byTest.clear();
            seen.clear();
            for (Map.Entry<Key, Site> entry : byStack.entrySet()) {
                Site site = entry.getValue();
                if (site.users() > 0 || site.id >= nextId - NEWEST) {
                    index(entry.getKey().frames, site);
                } else {
                    site.isRetired = true;
                    byStack.remove(entry.getKey());
                    retired.add(site);
                }
            }
        }
        for (Site site : retired) {
            onRetired.accept(site);
        }
    }

    private Blame blame(StackTraceElement[] stack, String kind) {
        List<Frame> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            frames.add(Frame.of(frame));
        }
        int first = Blame.calleeFrames(frames);
        List<String> packages = frames.isEmpty() ? List.of() : libraries.of(kind, frames.get(0));
        int site = Blame.site(
                frames, first, frame -> frame.isIn(packages) && !isLibrarysTest(frame, frames.get(0), packages));
        return new Blame(site, Blame.caller(frames, site, jars::isOwn));
    }

    private String ownClass(StackTraceElement[] stack, Blame blamed) {
        int lead = blamed.caller() >= 0 ? blamed.caller() : blamed.site();
        return lead >= 0 && jars.isOwn(Frame.of(stack[lead])) ? stack[lead].getClassName() : "";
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
        final Site stackless;
        final StackTraceElement[] frames;
        final List<RunningTests.Test> tests;
        private final int hash;

        Key(Site stackless, StackTraceElement[] frames, List<RunningTests.Test> tests) {
            this.tests = tests;
            this.stackless = stackless;
            this.frames = frames;
            int sum = 31 * stackless.id + tests.hashCode();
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
                    && stackless == key.stackless
                    && Arrays.equals(frames, key.frames)
                    && tests.equals(key.tests);
        }
    }
}
