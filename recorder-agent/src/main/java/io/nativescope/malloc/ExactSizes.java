package io.nativescope.malloc;

import io.nativescope.bridge.Hook;
import io.nativescope.isolation.Internal;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The JDK rounds a size up before the hooks see it. This tells them what was asked for, so that a fence begins there. */
final class ExactSizes extends Plan implements Hook {
    private final BooleanSupplier hasFences;

    ExactSizes(BooleanSupplier hasFences) {
        super("sizes of blocks", List.of(Internal.UNSAFE.type(), Internal.ALLOCATE_SEGMENT.type()));
        this.hasFences = hasFences;
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        boolean ofSegment = method.name().equals(Internal.ALLOCATE_SEGMENT.member());
        boolean resizes = method.name().equals(Internal.REALLOCATE.member());
        if (!ofSegment && !resizes && !method.name().equals(Internal.ALLOCATE.member())) {
            return List.of();
        }
        Operand alignment = ofSegment ? new Operand.Argument(1) : Operand.NOTHING;
        return List.of(Advice.withDetails(
                Advice.Moment.RETURN,
                this,
                alignment,
                Operand.NOTHING,
                Operand.RESULT,
                Operand.NOTHING,
                Operand.NOTHING,
                new Operand.Argument(resizes ? 1 : 0)));
    }

    @Override
    public void calledWithDetails(
            long alignment, Object object, long address, Object name, Object owner, long size, Object sized) {
        if ((size % Long.BYTES != 0 || size == 0 || alignment > 2 * Long.BYTES)
                && address != 0
                && hasFences.getAsBoolean()) {
            MallocHooks.narrow(address, size, alignment);
        }
    }
}
