package io.nativescope.binding;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.options.Options;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** The hook of a call that yields a handle. */
public class Open extends Call {
    @Stable
    protected final CallSampler[] openers;

    @Stable
    private final ValueReader owners;

    private final ValueReader names;
    private final ValueReader sizes;
    private final Exemption unless;

    public Open(Binding binding, Statement statement, Target method) {
        super(binding, statement, method);
        unless = statement.unless().isEmpty() ? null : new Exemption(statement.unless());
        names = statement.name().equals(Value.CLASS) ? null : reader(statement.name(), true);
        owners = reader(statement.owner(), true);
        sizes = reader(statement.size(), true);
        openers = new CallSampler[kinds.length];
        Arrays.setAll(openers, i -> binding.context.ledger().opener(kinds[i], method.type(), method.name()));
        if (binding.useAfterClose() == Options.UseAfterClose.THROW
                && statement.owner().isNone()) {
            // Whoever asks for this protection means all calls.
            Stream.of(openers).forEach(opener -> opener.stackless().isAlwaysRecorded = true);
        }
    }

    /** Returns the index in {@link #kinds} for an id, or -1 if it is no handle. */
    protected int kindOf(long id) {
        return id != 0 && id != -1
                        || statement.fails() != null && statement.handle().operand() instanceof Operand.Result
                ? 0
                : -1;
    }

    @Override
    @ForceInline
    protected void act(long id, Object object, Object name, Object owning, long size, Object sized) {
        Object owner = object != null ? object : owners.read(owning);
        int kind = object == null ? kindOf(id) : unless != null && unless.covers(object) ? -1 : 0;
        kind = kind < 0 || kinds.length == 1 ? kind : refine(kind, owner);
        if (kind < 0 || states[kind].isBlind) {
            return;
        }
        Handle record = space.open(id, object, openers[kind], statement.verb() == Probe.Verb.SHARE);
        if (HandleSpace.isNew(record)) {
            describe(record, name, owner, size, sized);
        }
        if (owner != null && states[kind].isChecked) {
            binding.attach(
                    record != null ? record : new Handle(id, kinds[kind], openers[kind].stackless()),
                    owner,
                    (object != null ? handle : owners).field());
        }
    }

    /** It is not called for a single kind, whose index the compiler then takes for a constant. */
    @ForceInline
    private int refine(int kind, Object owner) {
        return byClass == null || owner == null ? kind : byClass.get(owner.getClass());
    }

    /** Completes a new record. */
    @DontInline
    protected void describe(Handle handle, Object name, Object owner, long size, Object sized) {
        handle.setOwner(owner);
        if (binding.state(handle.kind.name).isTouched) {
            binding.context.ledger().follow(handle);
        }
        space.describe(
                handle,
                names == null ? name.getClass().getSimpleName() : label(names.read(name)),
                sized == null ? size : bytes(sizes.read(sized)));
    }

    /** Runs none of the application's code, which an arbitrary {@code toString} would be. */
    private static String label(Object name) {
        if (name instanceof byte[] utf8) {
            return new String(utf8, 0, Math.min(utf8.length, 256), StandardCharsets.UTF_8);
        }
        boolean plain = name instanceof String
                || name instanceof File && name.getClass() == File.class
                || name instanceof Path && name.getClass().getClassLoader() == null;
        return plain ? name.toString() : null;
    }

    private static long bytes(Object size) {
        if (size instanceof Long || size instanceof Integer) {
            return ((Number) size).longValue();
        }
        return size instanceof byte[] array ? array.length : size instanceof ByteBuffer buffer ? buffer.capacity() : 0;
    }

    /** A missed open makes no false leak, but its id may be that of a handle which is remembered as closed. */
    @Override
    public void missed(int calls) {
        space.forgetClosed();
    }
}
