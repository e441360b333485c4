package io.nativescope.weave;

import io.nativescope.bridge.Hook;
import io.nativescope.isolation.Internal;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import java.util.Arrays;
import java.util.List;

/** Listens at the entry of one of the JDK's own methods. */
public abstract class EntryHook extends Plan implements Hook {
    private final Internal method;
    private final int[] arguments;

    /** The arguments with these indexes are passed to {@link #replace}. With none, the hook is {@link #called}. */
    protected EntryHook(Internal method, int... arguments) {
        super(method.toString(), List.of(method.type()));
        this.method = method;
        this.arguments = arguments;
    }

    @Override
    public final List<Advice> advise(ClassLoader loader, Target target) {
        if (!target.name().equals(method.member())) {
            return List.of();
        }
        method.setWoven(true);
        Operand[] operands = new Operand[arguments.length];
        Arrays.setAll(operands, i -> new Operand.Argument(arguments[i]));
        return List.of(operands.length > 0 ? Advice.replace(this, operands) : Advice.called(Advice.Moment.ENTRY, this));
    }

    @Override
    public final void failed(ClassLoader loader) {
        method.setWoven(false);
    }
}
