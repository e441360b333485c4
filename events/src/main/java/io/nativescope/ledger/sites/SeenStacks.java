package io.nativescope.ledger.sites;

import java.lang.reflect.Field;
import java.util.Arrays;

/**
 * Knows a stack again by the JVM's own raw record of it. Turning that record into {@code StackTraceElement}s takes several
 * times as long as making it, and is then needed only once for each stack.
 */
public final class SeenStacks {
    private static final int BITS = 12;

    private record Seen(long key, Site site) {}

    private final Seen[] seen = new Seen[1 << BITS];
    private volatile Field backtrace;

    /** Takes {@code Throwable.backtrace}, made accessible. Without it, or if it does not tell two lines apart, no stack is known again. */
    public void readThrough(Field field) {
        backtrace = field;
        long first = key(new Throwable(), 0);
        backtrace = key(new Throwable(), 0) != first ? field : null;
    }

    /** Returns a hash of a stack and of whatever else its site depends on, or 0 if the stack cannot be read. */
    public long key(Throwable stack, long context) {
        try {
            return backtrace != null && backtrace.get(stack) instanceof Object[] record
                    ? hash(mix(1, context), record)
                    : 0;
        } catch (IllegalAccessException e) {
            return 0;
        }
    }

    /** Null if the stack is new, or another has taken its place. */
    public Site get(long key) {
        Seen entry = seen[(int) (key >>> Long.SIZE - BITS)];
        return entry != null && entry.key == key && !entry.site.isRetired ? entry.site : null;
    }

    void clear() {
        Arrays.fill(seen, null);
    }

    /** Returns the site. */
    public Site put(long key, Site site) {
        if (key != 0 && site.hasStack()) {
            seen[(int) (key >>> Long.SIZE - BITS)] = new Seen(key, site);
        }
        return site;
    }

    /**
     * In each JDK the record is a list of chunks. A chunk has arrays of one length, for the methods, bytecode indexes, classes
     * and names of its frames, and then the next chunk. The classes end with a null.
     */
    private static long hash(long start, Object[] first) {
        long hash = start;
        Object[] chunk = first;
        for (int frames = 0; chunk != null && frames < 2 * Sites.MAX_FRAMES; ) {
            if (!(chunk.length > 4
                    && chunk[0] instanceof short[] methods
                    && chunk[1] instanceof int[] places
                    && chunk[2] instanceof Object[] classes
                    && chunk[3] instanceof long[] names)) {
                return 0;
            }
            for (int i = 0; i < classes.length && classes[i] != null; i++, frames++) {
                hash = mix(
                        mix(hash, names[i] + ((long) methods[i] << 48)),
                        (long) System.identityHashCode(classes[i]) << 32 ^ places[i]);
            }
            chunk = next(chunk);
        }
        return hash;
    }

    private static Object[] next(Object[] chunk) {
        for (int i = 4; i < chunk.length; i++) {
            if (chunk[i] instanceof Object[] next && next.length == chunk.length) {
                return next;
            }
        }
        return null;
    }

    private static long mix(long hash, long value) {
        return ((hash ^ hash >>> 29) + value) * 0x9E3779B97F4A7C15L;
    }
}
