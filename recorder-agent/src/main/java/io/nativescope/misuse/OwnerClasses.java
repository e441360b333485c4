package io.nativescope.misuse;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.misuse.OwnerField.Holder;

/**
 * Finds the {@link OwnerField} in the objects of one copy of a library. A library's owners extend a few classes, and testing an
 * object against those is quicker than looking its own class up.
 */
final class OwnerClasses {
    private static final int MOST = 4;

    /** The first that were met. Two threads may fill one place, and either's entry is true. */
    @Stable
    private final Holder[] holders = new Holder[MOST];

    /** Null if the object has no such field. */
    @ForceInline
    Holder of(Object object) {
        for (int i = 0; i < MOST && holders[i] != null; i++) {
            if (holders[i].isClassOf(object)) {
                return holders[i];
            }
        }
        return OwnerField.isUsed() ? lookUp(object) : null;
    }

    @DontInline
    private Holder lookUp(Object object) {
        Holder holder = OwnerField.holderOf(object.getClass());
        for (int i = 0; holder != null && i < MOST; i++) {
            if (holders[i] == null) {
                holders[i] = holder;
                break;
            }
        }
        return holder;
    }
}
