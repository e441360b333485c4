package io.nativescope.library.ffm;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.binding.Semantics;
import io.nativescope.probe.Probe;
import io.nativescope.terms.KindTraits;

/** Some arenas of {@code java.lang.foreign} cannot be closed, so their allocations are counted instead. */
public final class FfmSemantics implements Semantics {
    /** The previews in earlier JDKs have other internals under the same names. */
    @Override
    public boolean fitsThisJvm() {
        return Runtime.version().feature() >= 22;
    }

    @Override
    public Binding bind(Probe probe, AgentContext context, ClassLoader loader) {
        return new ArenaBinding(probe, context);
    }

    @Override
    public KindTraits traits(Probe.Described kind) {
        return switch (kind.name()) {
            case ArenaBinding.SEGMENTS -> KindTraits.of(KindTraits.Family.SEGMENT);
            case ArenaBinding.STUBS -> KindTraits.of(KindTraits.Family.CLASS);
            default -> KindTraits.HANDLE;
        };
    }
}
