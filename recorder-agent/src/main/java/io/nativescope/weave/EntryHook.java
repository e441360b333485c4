package io.nativescope.weave;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import java.util.Collection;
import java.util.List;

/** Listens at the entry of one of the JDK's own methods, and is passed one of its values as the object. */
public abstract class EntryHook implements Plan, Hook {
    private final String type;
    private final String name;
    private final Operand value;
    private final AgentErrors errors;
    private volatile boolean inPlace;

    protected EntryHook(String type, String name, Operand value, AgentErrors errors) {
        this.type = type;
        this.name = name;
        this.value = value;
        this.errors = errors;
    }

    /** Whether the method has been found and woven. */
    public final boolean isInPlace() {
        return inPlace;
    }

    @Override
    public final String title() {
        return type.substring(type.lastIndexOf('.') + 1) + '.' + name;
    }

    @Override
    public final Collection<String> classes() {
        return List.of(type);
    }

    @Override
    public final List<Advice> advise(ClassLoader loader, Target method) {
        if (!method.name().equals(name)) {
            return List.of();
        }
        inPlace = true;
        return List.of(advice(Advice.hook(this), value));
    }

    /** By default, a call of {@link #called} with the value. */
    protected Advice advice(Operand hook, Operand operand) {
        return Advice.of(Advice.Moment.ENTRY, Hooks.class, "called", hook, Operand.NOTHING, operand, Operand.NOTHING);
    }

    @Override
    public final void failed(ClassLoader loader) {
        inPlace = false;
    }

    @Override
    public final void failed(Throwable error) {
        errors.report(title(), error);
    }
}
