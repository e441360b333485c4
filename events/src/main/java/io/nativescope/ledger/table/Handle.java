package io.nativescope.ledger.table;

import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.uses.Trail;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;

/**
 * One handle, from its open to its close and afterwards. It is <em>counted</em> while it is live in the {@link HandleTable}. One that
 * was not sampled may have a record all the same, in the object that owns it, for the checks on uses after close.
 *
 * <p>Those checks take no lock. A program that uses a handle rightly puts its calls in order itself, and of one that does not,
 * a misuse may be missed.
 */
public final class Handle {
    /** A cursor, its transaction and their environment. Ancestors further up are not looked at. */
    static final int GENERATIONS = 3;

    /** Stands for more than one thread. */
    static final int SEVERAL = -1;

    public final Kind kind;

    /** Null if its open was not seen. */
    public final Site site;

    public final String openThread = Thread.currentThread().getName();

    /** Its id with every bit flipped, so that the search for lost blocks does not take it for a pointer. */
    final long key;

    /** Null while it may be used. */
    private Site closeSite;

    private String closeThread;
    private boolean isClosed;
    Handle parent;

    /** The one thread that has used it, {@link #SEVERAL}, or 0. */
    int user;

    // The rest matters only in the table, under whose lock it changes.
    HandleSpace space;
    Handle next;
    boolean isCounted;

    /** Its id while it is counted, and otherwise 0. The blocks behind a live handle belong to its finding, and must not be found lost. */
    long pointer;

    /** Whether it is an object, and {@link #owner} is that. Its id is then the object's identity hash. */
    boolean isObject;

    /** Whether it is the allocations of one site in one arena, which {@link #owner} is. */
    boolean isInArena;

    /** Phantom, so that a finalizer that closes the handle still finds it. */
    Reference<Object> owner;

    /** For the allocations of one site in one arena, their number. */
    int references;

    /** How many calls that close it if they succeed have not returned. */
    byte closing;

    /** How many handles it stands for, itself included. The others have no record. */
    int weight;

    /** How many more it stands for that have a record, but no stack. */
    int stackless;

    long since;
    long size;

    /** A path or a name, which serves as an example, or else whatever a library's own code keeps with it. */
    public Object detail;

    /** The last call that took one more reference, if its stack was taken. */
    Site sharedAt;

    /** Whether the program has closed its owner, so that freeing it was up to the library. */
    public boolean isDone;

    /** Whether it has been passed on, so that its close is not counted a second time. */
    public boolean isPassed;

    /** Whether it can no longer be closed, whatever becomes of its owner. */
    public boolean isLost;

    /** Whether it may have references from before it had a record, so that its last known close proves nothing. */
    public boolean mayBeShared;

    /** Null unless its uses are followed. */
    public Trail trail;
    /** As in {@code HandleSnapshotEvent.heldBy}: empty if nothing referred to its owner, and null if that has not been searched for. */
    public volatile String heldBy;

    /** Makes a record that no table has yet. */
    public Handle(long id, Kind kind, Site site) {
        key = ~id;
        this.kind = kind;
        this.site = site;
    }

    /** Makes it unusable. The close that may follow is not a second one. */
    public void end(Site at) {
        if (closeSite == null) {
            closeThread = Thread.currentThread().getName();
            closeSite = at;
        }
    }

    public void close(Site at) {
        end(at);
        isClosed = true;
    }

    public void dieWith(Handle other) {
        // All threads come here for a parent that they share, so it is written only once.
        if (other.user != SEVERAL) {
            other.user = SEVERAL;
        }
        parent = other;
    }

    /** Returns this handle or its nearest ancestor that has been closed or ended, or null if it may be used. */
    public Handle closedAncestor() {
        Handle each = this;
        for (int generation = 0; each != null && generation < GENERATIONS; generation++, each = each.parent) {
            if (each.closeSite != null) {
                return each;
            }
        }
        return null;
    }

    /** Names the object without which it cannot be closed. That costs the collector work, so it needs a stack to be worth it. */
    public void setOwner(Object object) {
        if (object != null && !isObject && site.hasStack()) {
            owner = new PhantomReference<>(object, null);
        }
    }

    /** Null if it has none. Only native code can follow it. */
    public Reference<Object> owner() {
        return owner;
    }

    /** When it was opened, on the {@link Clock}. */
    public long since() {
        return since;
    }

    /** Its bytes, or 0 if they are not known. */
    public long size() {
        return size;
    }

    boolean hasLostItsOwner() {
        return owner != null && owner.refersTo(null);
    }

    /** {@code object} is null for a handle that is a number. */
    boolean is(HandleSpace wanted, long id, Object object) {
        return key == ~id && space == wanted && (object == null ? !isObject : isObject && owner.refersTo(object));
    }

    /** How many handles it is, without those that it only stands for. */
    int count() {
        return isInArena ? references : 1;
    }

    public boolean isUsable() {
        return closeSite == null;
    }

    public boolean isClosed() {
        return isClosed;
    }

    public boolean isCounted() {
        return isCounted;
    }

    public boolean isObject() {
        return isObject;
    }

    public long id() {
        return ~key;
    }

    public int references() {
        return references;
    }

    /** How many opens it stands for, itself included. */
    public long standsFor() {
        return (long) weight + stackless;
    }

    public Site closeSite() {
        return closeSite;
    }

    public String closeThread() {
        return closeThread;
    }
}
