package io.nativescope.weave;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;

/**
 * One call to weave into a method. Each operand is converted to its parameter's type; where a number meets a reference
 * parameter, or the reverse, null or 0 is passed. A call on entry that has a result stores it in the argument that is its
 * second operand.
 *
 * @param callees the calls inside the method that {@code BEFORE_CALL} and {@code AFTER_CALL} are about
 */
public record Advice(Moment moment, Type bridge, Method method, List<Operand> operands, List<Target> callees) {
    /** When the call is made. */
    public enum Moment {
        ENTRY,
        RETURN,
        THROW,
        BEFORE_CALL,
        AFTER_CALL
    }

    public Advice around(List<Target> calls) {
        return new Advice(moment, bridge, method, operands, calls);
    }

    /** Whether this is about a call of that method. The class is named as in a class file. */
    boolean isAround(String owner, String name, String descriptor) {
        for (Target callee : callees) {
            if (callee.name().equals(name)
                    && callee.descriptor().equals(descriptor)
                    && callee.type().equals(owner.replace('/', '.'))) {
                return true;
            }
        }
        return false;
    }

    /** Registers a hook, and returns the number by which woven code calls it. */
    public static Operand hook(Hook hook) {
        return new Operand.Constant(Hooks.register(hook));
    }

    /** Advises a call to the only public method of {@code bridge} that has this name. */
    public static Advice of(Moment moment, Class<?> bridge, String name, Operand... operands) {
        for (java.lang.reflect.Method method : bridge.getMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == operands.length) {
                return new Advice(moment, Type.getType(bridge), Method.getMethod(method), List.of(operands), List.of());
            }
        }
        throw new IllegalArgumentException(bridge.getName() + " has no " + name);
    }
}
