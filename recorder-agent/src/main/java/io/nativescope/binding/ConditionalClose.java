package io.nativescope.binding;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import io.nativescope.isolation.Classes;
import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.probe.Operand;
import io.nativescope.weave.Advice;
import java.util.List;

/**
 * The hook of a close with {@code fails=}. It reads the handle on the way in, since the call may clear its field, and closes
 * it on the way out if the call has succeeded.
 */
final class ConditionalClose implements Hook {
    /** A call that has not returned. Its handle is a {@code Long}, an object or null. */
    private record UnderWay(Object handle, UnderWay outer) {}

    private final Close close;
    private final ValueReader reader;
    private final ThreadLocal<UnderWay> innermost = new ThreadLocal<>();

    ConditionalClose(Close close, ValueReader reader) {
        this.close = close;
        this.reader = reader;
        Classes.initialise(UnderWay.class);
    }

    List<Advice> advice(Operand handle, Operand result) {
        Operand hook = Advice.hook(this);
        Operand none = Operand.NOTHING;
        return List.of(
                Advice.of(Advice.Moment.ENTRY, Hooks.class, "called", hook, handle, handle, none),
                Advice.of(
                        Advice.Moment.RETURN,
                        Hooks.class,
                        "calledWithDetails",
                        hook,
                        none,
                        none,
                        result,
                        none,
                        none,
                        none,
                        none),
                Advice.of(Advice.Moment.THROW, Hooks.class, "threw", hook, none, none));
    }

    @Override
    public void called(long number, Object object, Object detail) {
        Object handle = reader.boxedHandle(number, object);
        innermost.set(new UnderWay(handle, innermost.get()));
        if (handle instanceof Long id) {
            for (HandleTable table : close.kinds) {
                table.beginClosing(id);
            }
        }
    }

    @Override
    public void calledWithDetails(
            long number, Object object, long result, Object name, Object owner, long size, Object sized) {
        end(!reader.hasFailed(result));
    }

    @Override
    public void threw(long number, Object object) {
        end(false);
    }

    private void end(boolean succeeded) {
        UnderWay call = innermost.get();
        if (call == null) {
            // The hook failed on the way in, and has said so.
            return;
        }
        innermost.set(call.outer());
        if (call.handle() instanceof Long id) {
            boolean due = succeeded;
            for (int kind = 0; kind < close.kinds.length; kind++) {
                if (close.kinds[kind].endClosing(id, due)) {
                    due = false;
                    if (close.checked[kind].isOn && !close.kinds[kind].contains(id)) {
                        close.ended(kind, id, null);
                    }
                }
            }
            if (due) {
                close.called(id, null, null);
            }
        } else if (succeeded && call.handle() != null) {
            close.called(0, call.handle(), null);
        }
    }

    @Override
    public void failed(Throwable error) {
        close.failed(error);
    }
}
