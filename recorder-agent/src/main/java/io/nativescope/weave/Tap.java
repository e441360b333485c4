package io.nativescope.weave;

import io.nativescope.agent.Mishaps;
import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import java.util.Collection;
import java.util.List;

/** Listens at the entry of one of the JDK's own methods, and is passed one of its values as the object. */
public abstract class Tap implements Plan, Hook {
    private final Class<?> type;
    private final String name;
    private final Operand value;
    private final Mishaps mishaps;

    protected Tap(Class<?> type, String name, Operand value, Mishaps mishaps) {
        this.type = type;
        this.name = name;
        this.value = value;
        this.mishaps = mishaps;
    }

    @Override
    public final String title() {
        return type.getSimpleName() + '.' + name;
    }

    @Override
    public final Collection<String> classes() {
        return List.of(type.getName());
    }

    @Override
    public final List<Advice> advise(ClassLoader loader, Target method) {
        return method.name().equals(name)
                ? List.of(Advice.of(
                        Advice.Moment.ENTRY,
                        Hooks.class,
                        "returned",
                        Operand.of(this),
                        Operand.NOTHING,
                        value,
                        Operand.NOTHING))
                : List.of();
    }

    @Override
    public final void failed(Throwable error) {
        mishaps.report(title(), error);
    }
}
