package io.nativescope.weave;

import io.nativescope.agent.Mishaps;
import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import java.util.Collection;
import java.util.List;

/** Listens at the entry of one of the JDK's own methods, and is passed one of its values as the object. */
public abstract class Tap implements Plan, Hook {
    private final String type;
    private final String name;
    private final Operand value;
    private final Mishaps mishaps;
    private volatile boolean inPlace;

    protected Tap(String type, String name, Operand value, Mishaps mishaps) {
        this.type = type;
        this.name = name;
        this.value = value;
        this.mishaps = mishaps;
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
        return List.of(advice(Operand.of(this), value));
    }

    /** By default, a call of {@link #returned} with the value. */
    protected Advice advice(Operand hook, Operand operand) {
        return Advice.of(Advice.Moment.ENTRY, Hooks.class, "returned", hook, Operand.NOTHING, operand, Operand.NOTHING);
    }

    @Override
    public void returned(long number, Object object, Object label) {}

    @Override
    public final void failed(ClassLoader loader) {
        inPlace = false;
    }

    @Override
    public final void failed(Throwable error) {
        mishaps.report(title(), error);
    }
}
