package io.nativescope.follow;

import io.nativescope.bridge.Hook;
import io.nativescope.fields.Wrappers;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.uses.Follower;
import io.nativescope.ledger.uses.Trail;
import java.lang.reflect.Field;

/** Finds the followed handles in a value, which may be a wrapper. While none is followed, it is not called. */
abstract class TrailHook implements Hook {
    /** The parts of a larger composite, and whatever a ring of fields leads to, are not all looked at. */
    private static final int MOST_OBJECTS = 48;

    @Stable
    final Follower follower;

    private final Wrappers wrappers;

    TrailHook(Follower follower, Wrappers wrappers) {
        this.follower = follower;
        this.wrappers = wrappers;
    }

    @Override
    @ForceInline
    public final boolean isOn() {
        return follower.isOn;
    }

    /** {@code detail} is the hook's own. */
    abstract void found(Trail trail, Object detail);

    final void lookAt(long id, Object detail) {
        Trail trail = follower.find(id);
        if (trail != null) {
            found(trail, detail);
        }
    }

    final void lookIn(Object value, Object detail) {
        lookIn(value, detail, MOST_OBJECTS);
    }

    /** Returns how many more objects may be looked at. */
    private int lookIn(Object value, Object detail, int most) {
        if (value == null || most == 0) {
            return most;
        }
        int left = most - 1;
        if (value instanceof Object[] parts) {
            for (int i = 0; i < Math.min(parts.length, MOST_OBJECTS); i++) {
                left = lookIn(parts[i], detail, left);
            }
            return left;
        }
        lookAt(System.identityHashCode(value), detail);
        for (Field field : wrappers.get(value.getClass())) {
            left = lookIn(Wrappers.read(field, value), detail, left);
        }
        return left;
    }
}
