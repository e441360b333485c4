package io.nativescope.library.mpi;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.binding.Semantics;
import io.nativescope.probe.Probe;
import io.nativescope.weave.Plan;

/** MPI's requests have states, and use buffers that the collector may free. */
public final class MpiSemantics implements Semantics {
    @Override
    public Plan extend(Plan statements, AgentContext context) {
        return new MpiPlan(statements, context.ledger().coverage, () -> new Requests(context));
    }

    @Override
    public Binding bind(Probe probe, AgentContext context, ClassLoader loader) {
        return new MpiBinding(probe, context);
    }

    @Override
    public boolean hasCheckedIds() {
        return true;
    }
}
