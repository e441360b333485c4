package io.nativescope.ledger.lives;

import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.census.Kind;
import java.util.Arrays;

/**
 * The lives of the most recent handles that are known by a number. A new one takes the place of a closed one where it can.
 *
 * <p>Nothing is locked. Threads that meet in one place may lose a life or mix two up, so what looks closed here must be
 * checked against the ledger before it is reported.
 */
public final class LifeTable {
    public static final int CAPACITY = 4096;

    private static final int WAYS = 4;

    /** Copies of the lives' keys, so that a miss reads one cache line. */
    private final long[] keys = new long[CAPACITY];

    private final Life[] lives = new Life[CAPACITY];

    /** Null if the handle is not known. */
    @ForceInline
    public Life find(long id) {
        int place = placeOf(id);
        Life life = place < 0 ? null : lives[place];
        return life != null && life.key == ~id ? life : null;
    }

    /** Returns the life of a handle that is being opened, which is the old one if that is still open. */
    public Life open(long id, Kind kind, int origin) {
        int place = placeOf(id);
        Life life = place < 0 ? null : lives[place];
        if (life != null && life.isOpen() && life.key == ~id && life.kind() == kind) {
            return life;
        }
        place = place < 0 ? makeRoom(id) : place;
        life = lives[place];
        if (life == null || life.isHeld) {
            life = new Life();
            lives[place] = life;
        }
        life.begin(id, kind, origin);
        keys[place] = ~id;
        return life;
    }

    /** The number has been given out again, for a handle whose life is not kept here. */
    @ForceInline
    public void forgetIfOver(long id) {
        Life life = find(id);
        if (life != null && !life.isOpen()) {
            forget(id);
        }
    }

    public void forget(long id) {
        for (int place = placeOf(id); place >= 0; place = placeOf(id)) {
            keys[place] = 0;
        }
    }

    public void clear() {
        Arrays.fill(keys, 0);
    }

    @ForceInline
    private int placeOf(long id) {
        int first = firstPlace(id);
        for (int place = first; place < first + WAYS && id != -1; place++) {
            if (keys[place] == ~id) {
                return place;
            }
        }
        return -1;
    }

    /** An empty place, or else that of a closed handle. The search starts anywhere, so that no place is always the loser. */
    private int makeRoom(long id) {
        int start = (int) (id * 0xC2B2AE3D27D4EB4FL >>> 40);
        int closed = -1;
        for (int way = 0; way < WAYS; way++) {
            int place = firstPlace(id) + (start + way) % WAYS;
            if (keys[place] == 0 || lives[place] == null) {
                return place;
            }
            closed = closed < 0 && !lives[place].isOpen() ? place : closed;
        }
        return closed >= 0 ? closed : firstPlace(id) + start % WAYS;
    }

    @ForceInline
    private static int firstPlace(long id) {
        return WAYS * (int) (id * 0x9E3779B97F4A7C15L >>> Long.numberOfLeadingZeros(CAPACITY / WAYS - 1L));
    }
}
