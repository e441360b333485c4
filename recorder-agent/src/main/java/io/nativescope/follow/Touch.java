package io.nativescope.follow;

import io.nativescope.fields.FieldPath;
import io.nativescope.fields.Wrappers;
import io.nativescope.ledger.uses.Follower;
import io.nativescope.ledger.uses.Trail;
import io.nativescope.probe.Probe;

/** The hook of a call that reads, writes, retains or releases a handle. */
final class Touch extends TrailHook {
    private final Probe.Statement statement;
    /** Null if the operand is itself the value. */
    private final FieldPath path;

    Touch(Follower follower, Wrappers wrappers, Probe.Statement statement, FieldPath path) {
        super(follower, wrappers);
        this.statement = statement;
        this.path = path;
    }

    @Override
    public void called(long number, Object operand, Object unused) {
        Object value = FieldPath.read(path, operand);
        if (value instanceof Long || value instanceof Integer) {
            lookAt(((Number) value).longValue(), null);
        } else if (operand == null) {
            lookAt(number, null);
        } else {
            lookIn(value, null);
        }
    }

    @Override
    void found(Trail trail, Object unused) {
        follower.touch(trail, statement.kinds(), statement.scope().references());
    }
}
