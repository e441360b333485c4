package io.nativescope.ledger;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Turns stacks into {@link Site}s, one for each distinct stack and kind. */
public final class Sites {
    public static final int MAX_FRAMES = 64;

    /** The prefix of a native method that the agent has wrapped. */
    public static final String WRAPPED_NATIVE = "$nativescope$";

    private static final int SITE_BYTES = 900;
    private static final int FRAME_BYTES = 96;
    private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

    private final Allowance memory;
    private final Map<Key, Site> byStack = new ConcurrentHashMap<>();
    private final Map<StackTraceElement, StackTraceElement> sharedFrames = new HashMap<>();
    private final Set<String> libraryPackages = ConcurrentHashMap.newKeySet();
    private final Jars jars = new Jars();
    private volatile Site[] byId = new Site[64];
    private volatile int count;
    private volatile long chunk;

    Sites(Allowance memory) {
        this.memory = memory;
    }

    /** Keeps the blame off a package and those under it, so that it falls on the library's caller. */
    public void addLibraryPackage(String name) {
        libraryPackages.add(name + '.');
    }

    public Jars jars() {
        return jars;
    }

    /** Returns the caller's site, or {@code unsampled} if there is no room for another. */
    public Site here(Site unsampled) {
        return of(new Throwable().getStackTrace(), unsampled);
    }

    /** Returns the site of a stack, or {@code unsampled} if there is no room for another. */
    public Site of(StackTraceElement[] stack, Site unsampled) {
        Key key = new Key(unsampled, withoutAgent(stack));
        Site site = byStack.get(key);
        return site != null ? site : add(key);
    }

    /** Makes a site that knows at most which function was called. */
    public synchronized Site stackless(String kind, StackTraceElement function) {
        StackTraceElement[] frames = function == null ? new StackTraceElement[0] : new StackTraceElement[] {function};
        return register(new Site(count, kind, frames, function, null));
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

    synchronized void beginChunk() {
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
        if (!memory.take(bytes)) {
            return key.unsampled;
        }
        Arrays.setAll(key.frames, i -> sharedFrames.computeIfAbsent(key.frames[i], frame -> frame));
        Site site = register(new Site(count, key.unsampled.kind(), key.frames, blame(key.frames), key.unsampled));
        byStack.put(key, site);
        return site;
    }

    private Site register(Site site) {
        Site[] all = count < byId.length ? byId : Arrays.copyOf(byId, 2 * count);
        all[count] = site;
        byId = all;
        count++;
        return site;
    }

    private StackTraceElement blame(StackTraceElement[] frames) {
        StackTraceElement withoutLine = null;
        boolean inOpener = true;
        for (StackTraceElement frame : frames) {
            // The function that opens is not at fault, nor are its overloads, whatever their package.
            inOpener &= frame.getMethodName().equals(frames[0].getMethodName())
                    && frame.getClassName().equals(frames[0].getClassName())
                    && (frame == frames[0] || !frames[0].isNativeMethod());
            if (!inOpener && !isIn(JDK, frame) && !isIn(libraryPackages, frame)) {
                if (frame.getLineNumber() > 0) {
                    return frame;
                }
                withoutLine = withoutLine == null && !frame.isNativeMethod() ? frame : withoutLine;
            }
        }
        return withoutLine != null || frames.length == 0 ? withoutLine : frames[0];
    }

    static boolean isJdk(StackTraceElement frame) {
        return isIn(JDK, frame);
    }

    private static boolean isIn(Collection<String> packages, StackTraceElement frame) {
        for (String prefix : packages) {
            if (frame.getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Woven code enters the agent through the bridge and a library through the API, so that frame and all inside it are the agent's. */
    private static StackTraceElement[] withoutAgent(StackTraceElement[] stack) {
        int first = 0;
        for (int i = 0; i < Math.min(stack.length, 16); i++) {
            String type = stack[i].getClassName();
            if (type.startsWith("java.nativescope.")
                    || type.startsWith("io.nativescope.api.")
                    || stack[i].getMethodName().startsWith(WRAPPED_NATIVE)) {
                first = i + 1;
            }
        }
        return Arrays.copyOfRange(stack, first, Math.min(stack.length, first + MAX_FRAMES));
    }

    private static final class Key {
        final Site unsampled;
        final StackTraceElement[] frames;
        private final int hash;

        Key(Site unsampled, StackTraceElement[] frames) {
            this.unsampled = unsampled;
            this.frames = frames;
            int sum = unsampled.id();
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
            return other instanceof Key key && unsampled == key.unsampled && Arrays.equals(frames, key.frames);
        }
    }
}
