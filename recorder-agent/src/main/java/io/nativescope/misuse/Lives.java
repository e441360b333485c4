package io.nativescope.misuse;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.lives.Life;
import io.nativescope.ledger.lives.LifeTable;
import java.lang.ref.WeakReference;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the life of each handle of one copy of a library: in the object that owns it if it can, and else by its number. */
public final class Lives {
    /** The origin of a call that was not seen. */
    public static final int UNSEEN = -1;

    private static final int OBJECTS = 1024;

    /** The life of an object that has no {@link OwnerField}. */
    private static final class Entry extends WeakReference<Object> {
        final Life life;

        Entry(Object object, Life life) {
            super(object);
            this.life = life;
        }
    }

    @Stable
    private final LifeTable byNumber = new LifeTable();

    @Stable
    private final OwnerClasses owners = new OwnerClasses();

    /** By identity hash, and null until there is such an object. A new one takes an older one's place. */
    private volatile Entry[] byObject;

    /** With {@code numbered}, the life must be found by its number too, though an owner has it. */
    @ForceInline
    public void opened(long id, Kind kind, int origin, Object owner, boolean numbered) {
        if (owner == null) {
            byNumber.open(id, kind, origin);
        } else if (numbered) {
            attach(owner, byNumber.open(id, kind, origin).hold());
        } else {
            byNumber.forgetIfOver(id);
            attach(owner, new Life(id, kind, origin));
        }
    }

    /** The handle is an object. Its life gets a number that no other has. */
    public void opened(Object handle, Kind kind, int origin) {
        Life known = of(handle);
        if (known == null || !known.isOpen()) {
            attach(handle, new Life(ThreadLocalRandom.current().nextLong(), kind, origin));
        }
    }

    /** An object has become the owner of a handle. What it owned before no longer counts. */
    public void own(long id, Object owner) {
        Life life = byNumber.find(id);
        Life before = of(owner);
        if (life != null && life.isOpen()) {
            attach(owner, life.hold());
        } else if (before != null && (before.id() != id || !before.isOpen())) {
            attach(owner, new Life(id, before.kind(), UNSEEN));
        }
    }

    /** Returns the life that a close has ended, which is new if it had been dropped. {@code self} may be the owner, or null. */
    @ForceInline
    public Life closing(long id, Kind kind, Object self) {
        Life life = of(id, self);
        return life != null ? life : byNumber.open(id, kind, UNSEEN);
    }

    /** Something else will free the handle, unseen. */
    public void passed(long id, Kind kind) {
        Life life = byNumber.find(id);
        if (life != null && (life.kind() == kind || !life.isOpen())) {
            byNumber.forget(id);
        }
    }

    /** The library has ended all its handles, or a call has been missed. */
    public void forgetNumbers() {
        byNumber.clear();
    }

    /** Null if the handle is not known. {@code self} may be its owner, or null. */
    @ForceInline
    public Life of(long id, Object self) {
        Life owned = self == null ? null : of(self);
        return owned != null && owned.id() == id ? owned : byNumber.find(id);
    }

    /** Null if the object is neither a known handle nor the owner of one. */
    @ForceInline
    public Life of(Object object) {
        OwnerField.Holder holder = owners.of(object);
        Life life = holder == null ? null : holder.lifeOf(object);
        Entry[] entries = life == null ? byObject : null;
        Entry entry = entries == null ? null : entries[System.identityHashCode(object) % OBJECTS];
        return entry != null && entry.refersTo(object) ? entry.life : life;
    }

    @ForceInline
    private void attach(Object object, Life life) {
        OwnerField.Holder holder = owners.of(object);
        if (holder != null) {
            holder.setLife(object, life);
        } else {
            enter(object, life);
        }
    }

    @DontInline
    private void enter(Object object, Life life) {
        if (byObject == null) {
            byObject = new Entry[OBJECTS];
        }
        byObject[System.identityHashCode(object) % OBJECTS] = new Entry(object, life);
    }
}
