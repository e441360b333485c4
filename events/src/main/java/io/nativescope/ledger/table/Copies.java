package io.nativescope.ledger.table;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** The objects that stand for others, as a test's spy does. A handle that is an object may be closed through its copy. */
public final class Copies {
    /** Refers to the copy. Of two with the same identity hash, only the later is known. */
    private static final class Link extends WeakReference<Object> {
        final int hash;
        final WeakReference<Object> original;

        Link(Object copy, Object original, ReferenceQueue<Object> queue) {
            super(copy, queue);
            hash = System.identityHashCode(copy);
            this.original = new WeakReference<>(original);
        }
    }

    private final Map<Integer, Link> links = new HashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    /** It needs no lock: whoever has a copy got it after this was set. */
    private boolean isUsed;

    public synchronized void add(Object copy, Object original) {
        for (Object gone = collected.poll(); gone != null; gone = collected.poll()) {
            links.remove(((Link) gone).hash, gone);
        }
        Link link = new Link(copy, originalOf(original), collected);
        links.put(link.hash, link);
        isUsed = true;
    }

    /** Returns the object itself if it is no copy, or if its original has been collected. */
    @ForceInline
    public Object originalOf(Object object) {
        return isUsed && object != null ? search(object) : object;
    }

    @DontInline
    private synchronized Object search(Object object) {
        Link link = links.get(System.identityHashCode(object));
        Object original = link != null && link.refersTo(object) ? link.original.get() : null;
        return original != null ? original : object;
    }
}
