package io.nativescope.binding;

import io.nativescope.fields.Condition;
import io.nativescope.fields.Wrappers;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;

/** The hook of a call that passes a handle on. */
final class Pass extends Close {
    private final Condition condition;

    /** Null if the value is the handle itself. */
    private final Wrappers wrappers;

    Pass(Binding binding, Probe.Statement statement, Target method) {
        super(binding, statement, method);
        condition = Condition.of(statement.scope(), binding.context.internals(), false);
        wrappers = statement.scope().through().isEmpty()
                ? null
                : new Wrappers(statement.scope().through(), binding.context.internals());
    }

    @Override
    protected void act(long id, Object object, Object name, Object self, long size, Object sized) {
        if (!condition.isMetBy(object)) {
            return;
        }
        if (wrappers == null || object == null) {
            super.act(id, object, name, self, size, sized);
            return;
        }
        for (Object inner : wrappers.unwrap(object)) {
            super.act(ValueReader.idOf(0, inner), ValueReader.objectOf(inner), name, self, size, sized);
        }
    }
}
