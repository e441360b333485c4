package io.nativescope.weave;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;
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

    /** Advises {@link Hook#called}. An operand that is left out at the end is null. */
    public static Advice called(Moment moment, Hook hook, Operand... operands) {
        return of(moment, Hooks.class, "called", hook, operands);
    }

    /** The same, for a hook that is seldom {@link Hook#isOn on}. */
    public static Advice calledIfOn(Moment moment, Hook hook, Operand... operands) {
        return of(moment, Hooks.class, "calledIfOn", hook, operands);
    }

    public static Advice withDetails(Moment moment, Hook hook, Operand... operands) {
        return of(moment, Hooks.class, "calledWithDetails", hook, operands);
    }

    public static Advice threw(Hook hook, Operand... operands) {
        return of(Moment.THROW, Hooks.class, "threw", hook, operands);
    }

    /** Advises {@link Hook#replace}, on entry. The first operand is the argument to replace. */
    public static Advice replace(Hook hook, Operand... operands) {
        return of(Moment.ENTRY, Hooks.class, "replace", hook, operands);
    }

    /** The same advice, with the number by which woven code calls its hook. */
    Advice numbered(ToIntFunction<Hook> numbers) {
        List<Operand> all = new ArrayList<>(operands);
        all.set(0, new Operand.Constant(numbers.applyAsInt((Hook) ((Operand.Constant) all.get(0)).value())));
        return new Advice(moment, bridge, method, all, callees);
    }

    /** Advises a call to the only public method of {@code bridge} that has this name. */
    public static Advice of(Moment moment, Class<?> bridge, String name, Hook hook, Operand... operands) {
        for (java.lang.reflect.Method method : bridge.getMethods()) {
            if (method.getName().equals(name)) {
                List<Operand> all = new ArrayList<>(List.of(operands));
                all.add(0, new Operand.Constant(hook));
                all.addAll(Collections.nCopies(method.getParameterCount() - all.size(), Operand.NOTHING));
                return new Advice(moment, Type.getType(bridge), Method.getMethod(method), all, List.of());
            }
        }
        throw new IllegalArgumentException(bridge.getName() + " has no " + name);
    }
}
