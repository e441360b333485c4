package io.nativescope.library.hdf5;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.binding.Semantics;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;
import io.nativescope.weave.Shape;

/** HDF5's ids carry their type, and one close can end many of them. */
public final class Hdf5Semantics implements Semantics {
    @Override
    public Binding bind(Probe probe, AgentContext context, ClassLoader loader) {
        return new Hdf5Binding(probe, context, loader);
    }

    /** In the java.lang.foreign binding, H5 has no native methods. What it calls is woven, and would count twice. */
    @Override
    public boolean recognises(Shape shape) {
        return !shape.type().equals("hdf.hdf5lib.H5")
                || shape.outline().methods().stream().anyMatch(Target::isNative);
    }

    @Override
    public boolean hasCheckedIds() {
        return true;
    }
}
