package io.nativescope.ledger.tables;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;

/** What is known of a handle beyond its site. Only a handle whose stack was taken has one. */
final class Note {
    static final int BYTES = 88;

    String name;
    long size;

    /** Phantom, so that it is not cleared before a finalizer has had its turn. */
    Reference<Object> owner;

    /** Whether the program has closed the owner, so that freeing the handle was up to the library. */
    boolean done;

    /** The origin of the last call that took one more reference, or 0. */
    int sharedAt;

    void own(Object object) {
        owner = object == null ? owner : new PhantomReference<>(object, null);
    }

    boolean isOrphan() {
        return owner != null && owner.refersTo(null);
    }
}
