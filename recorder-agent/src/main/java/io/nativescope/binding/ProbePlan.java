package io.nativescope.probe;

import io.nativescope.agent.JdkInternals;
import io.nativescope.agent.Mishaps;
import io.nativescope.bridge.Hooks;
import io.nativescope.ffm.ArenaBinding;
import io.nativescope.hdf5.Hdf5Binding;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Ledger;
import io.nativescope.probe.Probe.Rule;
import io.nativescope.probe.Probe.Verb;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Advice.Moment;
import io.nativescope.weave.Operand;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;
import io.nativescope.weave.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/** Turns a probe's rules into advice. Each copy of the library gets its own {@link Binding}. */
public final class ProbePlan implements Plan {
    /** What all plans work with. */
    public record Context(Ledger ledger, Mishaps mishaps, JdkInternals internals, boolean attached) {}

    /** A copy's tables outlive its class loader, since what it leaked is still leaked. */
    private static final int MAX_COPIES = 100;

    private final Probe probe;
    private final Context context;
    private final Matches matches;
    private final Map<ClassLoader, Binding> bindings = new WeakHashMap<>();
    private final Set<String> loaded = new HashSet<>();
    private int copies;

    /** A built-in probe names methods of many releases, so its lines that match nothing are no news. */
    public ProbePlan(Probe probe, Context context, boolean builtIn) {
        this.probe = probe;
        this.context = context;
        matches = new Matches(probe, context.ledger().coverage(), builtIn);
        probe.packages().forEach(context.ledger().sites()::addLibraryPackage);
        matches.tell();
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
    public synchronized boolean recognises(ClassLoader loader, Shape shape) {
        if (copies < MAX_COPIES || existingBinding(loader).isPresent()) {
            return true;
        }
        context.ledger()
                .coverage()
                .set(
                        title(),
                        Coverage.Status.PARTLY_WATCHED,
                        "only the first " + MAX_COPIES + " class loaders that load it are watched");
        return false;
    }

    @Override
    public synchronized List<Advice> advise(ClassLoader loader, Target method) {
        List<Advice> advice = new ArrayList<>();
        for (Rule rule : probe.rules()) {
            if (rule.applies(method)) {
                matches.add(rule);
                if (rule.verb().yields()) {
                    context.ledger().coverage().set(title(), Coverage.Status.WATCHED, "");
                }
                advise(binding(loader).hook(rule, method), rule, method, advice);
            }
        }
        return advice;
    }

    private void advise(Binding.Call call, Rule rule, Target method, List<Advice> advice) {
        Operand handle = rule.handle().in(method).operand();
        Operand name = rule.name().in(method).operand();
        Moment moment = moment(rule, method);
        if (Reading.isNeeded(rule, method)) {
            Operand hook = Operand.of(new Reading(call, rule, method, context.internals(), matches));
            Operand result = rule.fails() != null && rule.fails().needsResult() ? Operand.RESULT : Operand.NOTHING;
            Operand size = rule.size().in(method).operand();
            advice.add(Advice.of(
                    moment,
                    Hooks.class,
                    "called",
                    hook,
                    handle,
                    handle,
                    result,
                    name,
                    rule.owner().in(method).operand(),
                    size,
                    size));
            return;
        }
        Operand hook = Operand.of(call);
        advice.add(Advice.of(moment, Hooks.class, "returned", hook, handle, handle, name));
        if (moment == Moment.RETURN && rule.verb() == Verb.CLOSE && !(handle instanceof Operand.Result)) {
            advice.add(Advice.of(Moment.THROW, Hooks.class, "threw", hook, handle, handle));
        }
    }

    /**
     * A close counts on the way in: afterwards its field may be cleared, and another thread may have been given the same
     * address. Only a rule that must know how the call went waits for its end.
     */
    private Moment moment(Rule rule, Target method) {
        boolean needsEnd = rule.fails() != null
                || method.name().equals("<init>")
                || Stream.of(rule.handle(), rule.name(), rule.owner(), rule.size())
                        .anyMatch(value -> value.operand() instanceof Operand.Result);
        boolean early = rule.verb() == Verb.DONE
                || rule.verb() == Verb.BEFORE
                || rule.verb() == Verb.CLOSE && !probe.semantics().hasCheckedIds();
        return early && !needsEnd ? Moment.ENTRY : Moment.RETURN;
    }

    @Override
    public synchronized void woven(ClassLoader loader, String type, List<Target> missed) {
        loaded.add(type);
        matches.tell();
        if (probe.semantics().hasCheckedIds()) {
            return;
        }
        for (Probe.Described kind : probe.kinds()) {
            List<Rule> closers = probe.rules().stream()
                    .filter(rule -> rule.verb() == Verb.CLOSE && rule.kinds().contains(kind.name()))
                    .toList();
            if (closers.stream().anyMatch(rule -> missed.stream().anyMatch(rule::applies))) {
                binding(loader).giveUp(kind.name(), "its native close was loaded before the agent");
            } else if (!closers.isEmpty()
                    && closers.stream().allMatch(rule -> !matches.has(rule) && loaded.containsAll(rule.classes()))) {
                binding(loader).giveUp(kind.name(), "no method that closes it was found");
            }
        }
    }

    @Override
    public synchronized void failed(ClassLoader loader) {
        probe.kinds().forEach(kind -> binding(loader).giveUp(kind.name(), "one of its classes could not be woven"));
    }

    private Binding binding(ClassLoader loader) {
        return existingBinding(loader).orElseGet(() -> bindings.computeIfAbsent(loader, this::newBinding));
    }

    /** A library may span a loader and its parent. Each copy of HDF5, though, counts the same ids up. */
    private Optional<Binding> existingBinding(ClassLoader loader) {
        ClassLoader owner = loader;
        while (owner != null
                && !bindings.containsKey(owner)
                && !probe.semantics().hasCheckedIds()) {
            owner = owner.getParent();
        }
        return Optional.ofNullable(bindings.get(owner));
    }

    private Binding newBinding(ClassLoader loader) {
        copies++;
        return switch (probe.semantics()) {
            case HDF5 -> new Hdf5Binding(probe, context.ledger(), context.mishaps(), loader, context.attached());
            case FFM -> new ArenaBinding(probe, context.ledger(), context.mishaps());
            case NONE, MPI -> new Binding(probe, context.ledger(), context.mishaps());
        };
    }
}
