package io.nativescope.binding;

import io.nativescope.probe.Probe;
import io.nativescope.terms.KindTraits;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;

/**
 * Code for what a library's probe cannot say. This is the only way in for such code: a probe's line {@code semantics hdf5}
 * names the class {@code io.nativescope.library.hdf5.Hdf5Semantics}.
 */
public interface Semantics {
    /** For a probe that says all there is to say. */
    Semantics NONE = new Semantics() {};

    static Semantics of(Probe probe) {
        String name = probe.semantics();
        if (name.isEmpty()) {
            return NONE;
        }
        try {
            String type = Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Semantics";
            return (Semantics) Class.forName("io.nativescope.library." + name + '.' + type)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("there is no code for the semantics " + name, e);
        }
    }

    /** Whether the library, as the probe describes it, can exist in this JVM. */
    default boolean fitsThisJvm() {
        return true;
    }

    /** May add to what is woven for the built-in probe's own statements. */
    default Plan extend(Plan statements, AgentContext context) {
        return statements;
    }

    /** Whether a class that the probe names is to be woven. */
    default boolean recognises(Shape shape) {
        return true;
    }

    /** Makes the state of one loaded copy of the library. It must keep no strong reference to the loader. */
    default Binding bind(Probe probe, AgentContext context, ClassLoader loader) {
        return new Binding(probe, context);
    }

    /**
     * Whether ids are counted up by each copy of the library for itself, and a close that fails leaves its handle open.
     * Other libraries give out addresses, and their closes count on the way in.
     */
    default boolean hasCheckedIds() {
        return false;
    }

    default KindTraits traits(Probe.Described kind) {
        return new KindTraits(KindTraits.Family.HANDLE, KindTraits.Unit.HANDLES, kind.collectable());
    }
}
