package io.nativescope.binding;

import io.nativescope.bridge.Hook;
import io.nativescope.fields.FieldPath;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.table.Copies;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;
import java.lang.reflect.Array;
import java.util.function.Consumer;

/** The hook of one statement in one woven method. It works out the handle, and leaves the other values until they are needed. */
public abstract class Call implements Hook {
    protected final Target method;

    @Stable
    protected final Statement statement;

    @Stable
    final Binding binding;

    @Stable
    protected final HandleSpace space;

    /** Those that the statement names. */
    @Stable
    protected final Kind[] kinds;

    @Stable
    final Binding.KindState[] states;

    @Stable
    final ValueReader handle;

    @Stable
    final Copies copies;

    /** Null unless an object's class tells which of those it is. */
    @Stable
    final KindByClass byClass;

    /** Is told once that a call has succeeded, and until then once that one has failed. It is not locked. */
    Consumer<Boolean> outcomes;

    private boolean hasEverFailed;

    protected Call(Binding binding, Statement statement, Target method) {
        this.binding = binding;
        this.statement = statement;
        this.method = method;
        space = binding.space;
        copies = binding.context.ledger().copies;
        states = statement.kinds().stream().map(binding::state).toArray(Binding.KindState[]::new);
        kinds = statement.kinds().stream().map(binding::kind).toArray(Kind[]::new);
        byClass = kinds.length > 1 && binding.probe.semantics().isEmpty()
                ? new KindByClass(binding.probe, statement)
                : null;
        // Releases differ in their fields, which matters only where a handle begins or ends.
        handle = reader(statement.handle(), !statement.verb().yields() && statement.verb() != Probe.Verb.CLOSE);
    }

    final ValueReader reader(Value value, boolean lenient) {
        return ValueReader.of(value.in(method), method, binding.context.internals(), lenient);
    }

    /**
     * Acts on one handle, which is an id and an object as in a {@link HandleSpace}. The rest are the operands of the statement's
     * other values, whose fields have not been read.
     */
    protected abstract void act(long id, Object object, Object name, Object owner, long size, Object sized);

    @Override
    @ForceInline
    public void calledWithDetails(
            long number, Object object, long result, Object name, Object owner, long size, Object sized) {
        if (statement.fails() != null && hasFailed(result)) {
            return;
        }
        Object found = readHandle(object);
        if (found instanceof long[] || found instanceof int[]) {
            for (int i = 0; i < Array.getLength(found); i++) {
                actOnElement(Array.getLong(found, i), name, owner, size, sized);
            }
        } else if (handle.isNumber() || found != null) {
            act(ValueReader.idOf(number, found), ValueReader.objectOf(found), name, owner, size, sized);
        }
    }

    /** A call on a copy is one on its original. */
    @ForceInline
    final Object readHandle(Object operand) {
        return handle.isNumber() ? null : copies.originalOf(handle.read(operand));
    }

    @DontInline
    private void actOnElement(long id, Object name, Object owner, long size, Object sized) {
        act(id, null, name, owner, size, sized);
    }

    final boolean hasFailed(long result) {
        boolean failed = statement.fails().is(result);
        Consumer<Boolean> listener = outcomes;
        if (listener != null && !(failed && hasEverFailed)) {
            hasEverFailed = true;
            outcomes = failed ? listener : null;
            listener.accept(!failed);
        }
        return failed;
    }

    @Override
    public boolean explains(Throwable error) {
        for (int i = 0; error instanceof FieldPath.Missing && i < kinds.length; i++) {
            binding.giveUp(kinds[i].name, binding.probe.source() + ':' + statement.line() + ": " + error.getMessage());
        }
        return error instanceof FieldPath.Missing;
    }
}
