package io.nativescope.weave;

import io.nativescope.bridge.Hook;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.Internal;
import io.nativescope.probe.Target;
import java.util.Collection;
import java.util.List;

/** Listens at the entry of one of the JDK's own methods. */
public abstract class EntryHook implements Plan, Hook {
    private final Internal method;
    private final AgentErrors errors;

    protected EntryHook(Internal method, AgentErrors errors) {
        this.method = method;
        this.errors = errors;
    }

    /** Whether the method has been found and woven. */
    public final boolean isInPlace() {
        return method.isWoven();
    }

    @Override
    public final String title() {
        return method.toString();
    }

    @Override
    public final Collection<String> classes() {
        return List.of(method.type());
    }

    @Override
    public final List<Advice> advise(ClassLoader loader, Target target) {
        if (!target.name().equals(method.member())) {
            return List.of();
        }
        method.setWoven(true);
        return List.of(advice());
    }

    /** By default, a call of {@link #called} with no values. */
    protected Advice advice() {
        return Advice.called(Advice.Moment.ENTRY, this);
    }

    @Override
    public final void failed(ClassLoader loader) {
        method.setWoven(false);
    }

    @Override
    public final void failed(Throwable error) {
        errors.report(title(), error);
    }
}
