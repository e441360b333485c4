package io.nativescope.ledger.lives;

import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.census.Kind;

/**
 * One handle from its open to its close, and afterwards. It is not locked: a program that uses a handle rightly puts those
 * calls in order itself, and of one that does not, a misuse may be missed.
 */
public final class Life {
    /** A cursor, its transaction and their environment. Ancestors further up are not looked at. */
    static final int GENERATIONS = 3;

    /** Stands for more than one thread. No identity hash is negative. */
    static final int SEVERAL = -1;

    // The states. A number, unlike an enum's constant, is stored without the collector's barrier.
    private static final byte OPEN = 0;
    private static final byte ENDED = 1;
    private static final byte CLOSED = 2;

    /** The handle's number with every bit flipped, so that the search for lost blocks does not take it for a pointer. */
    long key;

    /** The identity hash of the one thread that has used it, {@link #SEVERAL}, or 0. */
    int user;

    /** Whether anything but a {@link LifeTable} refers to it. The table uses the others again. */
    boolean isHeld;

    Life parent;

    private byte state;
    private Kind kind;
    private int openOrigin;
    private int closeOrigin;
    private String openThread;
    private String closeThread;

    Life() {}

    /** Begins a life that an object is to hold. */
    public Life(long id, Kind kind, int origin) {
        isHeld = true;
        begin(id, kind, origin);
    }

    /** A reference is stored only if it differs, since the collector's barrier costs much in an old object. */
    @ForceInline
    void begin(long id, Kind newKind, int origin) {
        state = OPEN;
        key = ~id;
        user = 0;
        openOrigin = origin;
        String thread = Thread.currentThread().getName();
        if (kind != newKind || openThread != thread) {
            kind = newKind;
            openThread = thread;
        }
    }

    /** Makes it unusable. The close that may follow is not a second one. */
    public void end(int origin) {
        if (state == OPEN) {
            String thread = Thread.currentThread().getName();
            closeOrigin = origin;
            if (closeThread != thread) {
                closeThread = thread;
            }
            state = ENDED;
        }
    }

    public void close(int origin) {
        end(origin);
        state = CLOSED;
    }

    public void dieWith(Life other) {
        isHeld = true;
        other.isHeld = true;
        other.user = SEVERAL;
        parent = other;
    }

    /** Returns this, which its table will no longer use for another handle. */
    public Life hold() {
        isHeld = true;
        return this;
    }

    /** Returns this life or the nearest ancestor that is over, or null if the handle may be used. */
    @ForceInline
    public Life firstOver() {
        Life life = this;
        for (int generation = 0; life != null && generation < GENERATIONS; generation++, life = life.parent) {
            if (life.state != OPEN) {
                return life;
            }
        }
        return null;
    }

    public boolean isOpen() {
        return state == OPEN;
    }

    public boolean isClosed() {
        return state == CLOSED;
    }

    public long id() {
        return ~key;
    }

    public Kind kind() {
        return kind;
    }

    public int openOrigin() {
        return openOrigin;
    }

    public int closeOrigin() {
        return closeOrigin;
    }

    public String openThread() {
        return openThread;
    }

    public String closeThread() {
        return closeThread;
    }
}
