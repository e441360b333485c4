package io.nativescope.library.hdf5;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.binding.Semantics;
import io.nativescope.probe.Probe;

/** HDF5's ids carry their type, and one close can end many of them. */
public final class Hdf5Semantics implements Semantics {
    @Override
    public Binding bind(Probe probe, AgentContext context, ClassLoader loader) {
        return new Hdf5Binding(probe, context, loader);
    }

    @Override
    public boolean hasCheckedIds() {
        return true;
    }
}
