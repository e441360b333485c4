package io.nativescope.malloc;

import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.Internal;
import io.nativescope.probe.Operand;
import io.nativescope.weave.Advice;
import io.nativescope.weave.EntryHook;

/** Many libraries delete their file as soon as it is loaded. This keeps its function names just before. */
final class LoadHook extends EntryHook {
    private volatile boolean on;

    LoadHook(AgentErrors errors) {
        super(Internal.LOAD, errors);
    }

    void start() {
        on = true;
    }

    @Override
    protected Advice advice() {
        return Advice.called(Advice.Moment.ENTRY, this, Operand.NOTHING, new Operand.Argument(1));
    }

    @Override
    public void called(long number, Object path, Object detail) {
        if (on && path instanceof String text) {
            MallocHooks.keepSymbols(text);
        }
    }
}
