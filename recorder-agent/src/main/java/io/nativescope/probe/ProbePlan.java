package io.nativescope.probe;

import io.nativescope.agent.Mishaps;
import io.nativescope.bridge.Hooks;
import io.nativescope.hdf5.Hdf5Binding;
import io.nativescope.ledger.Ledger;
import io.nativescope.probe.Probe.Rule;
import io.nativescope.probe.Probe.Verb;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Advice.Moment;
import io.nativescope.weave.Operand;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** Turns a probe's rules into advice. Each class loader that holds the library gets its own {@link Binding}. */
public final class ProbePlan implements Plan {
    private final Probe probe;
    private final Ledger ledger;
    private final Mishaps mishaps;
    private final boolean attached;
    private final Map<ClassLoader, Binding> bindings = new WeakHashMap<>();

    public ProbePlan(Probe probe, Ledger ledger, Mishaps mishaps, boolean attached) {
        this.probe = probe;
        this.ledger = ledger;
        this.mishaps = mishaps;
        this.attached = attached;
        probe.packages().forEach(ledger.sites()::addLibraryPackage);
    }

    @Override
    public String title() {
        return probe.title();
    }

    @Override
    public Collection<String> classes() {
        Set<String> classes = new HashSet<>();
        for (Rule rule : probe.rules()) {
            classes.addAll(rule.classes());
        }
        return classes;
    }

    @Override
    public synchronized List<Advice> advise(ClassLoader loader, Target method) {
        List<Advice> advice = new ArrayList<>();
        for (Rule rule : probe.rules()) {
            if (rule.applies(method)) {
                Operand hook = Operand.of(binding(loader).hook(rule, method));
                Operand handle = rule.handleIn(method);
                advice.add(Advice.of(Moment.RETURN, Hooks.class, "returned", hook, handle, handle, rule.name()));
                if (rule.verb() == Verb.CLOSE && !(handle instanceof Operand.Result)) {
                    advice.add(Advice.of(Moment.THROW, Hooks.class, "threw", hook, handle, handle));
                }
            }
        }
        return advice;
    }

    private Binding binding(ClassLoader loader) {
        return bindings.computeIfAbsent(
                loader,
                key -> probe.semantics().equals("hdf5")
                        ? new Hdf5Binding(probe, ledger, mishaps, loader, attached)
                        : new Binding(probe, ledger, mishaps));
    }
}
