package io.nativescope.binding;

import io.nativescope.bridge.Hook;
import io.nativescope.isolation.Classes;
import io.nativescope.ledger.table.Handle;
import io.nativescope.probe.Operand;
import io.nativescope.weave.Advice;
import java.util.List;

/**
 * The hook of a close with {@code fails=}. It reads the handle on the way in, since the call may clear its field, and closes
 * it on the way out if the call has succeeded.
 */
final class ConditionalClose implements Hook {
    /** A call that has not returned. {@code live} is the handle's record, or null. */
    private record UnderWay(long id, Object object, Handle live, UnderWay outer) {}

    private final Close close;
    private final ThreadLocal<UnderWay> innermost = new ThreadLocal<>();

    ConditionalClose(Close close) {
        this.close = close;
        Classes.initialise(UnderWay.class);
    }

    List<Advice> advice(Operand handle, Operand result, Operand self) {
        Operand none = Operand.NOTHING;
        return List.of(
                Advice.called(Advice.Moment.ENTRY, this, handle, handle),
                Advice.withDetails(Advice.Moment.RETURN, this, none, none, result, none, self),
                Advice.threw(this));
    }

    @Override
    public void called(long number, Object operand, Object detail) {
        Object found = close.readHandle(operand);
        long id = ValueReader.idOf(number, found);
        Handle live = close.space.findLive(id, ValueReader.objectOf(found), close.kinds);
        innermost.set(new UnderWay(id, ValueReader.objectOf(found), live, innermost.get()));
        if (live != null) {
            close.space.addClosing(live, +1);
        }
    }

    @Override
    public void calledWithDetails(
            long number, Object object, long result, Object name, Object self, long size, Object sized) {
        UnderWay call = end();
        if (call != null && !close.hasFailed(result)) {
            close.close(call.live(), call.id(), call.object(), self);
        }
        uncount(call);
    }

    @Override
    public void threw(long number, Object object) {
        uncount(end());
    }

    /** Null if the hook failed on the way in, which it has said. */
    private UnderWay end() {
        UnderWay call = innermost.get();
        innermost.set(call == null ? null : call.outer());
        return call;
    }

    private void uncount(UnderWay call) {
        if (call != null && call.live() != null) {
            close.space.addClosing(call.live(), -1);
        }
    }

    @Override
    public boolean explains(Throwable error) {
        return close.explains(error);
    }

    @Override
    public void missed(int calls) {
        close.missed(calls);
    }
}
