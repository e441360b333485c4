package io.nativescope.binding;

import io.nativescope.follow.Following;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.misuse.OwnerField;
import io.nativescope.options.Options;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Outline;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Probe.Verb;
import io.nativescope.probe.Target;
import io.nativescope.terms.Frame;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Advice.Moment;
import io.nativescope.weave.ClassFiles;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassVisitor;

/** Turns a probe's statements into advice. Each copy of the library gets its own {@link Binding}. */
public final class ProbePlan extends Plan {

    private static final int MAX_DEPTH = 16;
    private static final Set<Verb> CLOSING = Set.of(Verb.CLOSE, Verb.END, Verb.DONE, Verb.PASS);

    private final Probe probe;
    private final AgentContext context;
    private final Semantics semantics;
    private final Matches matches;
    private final Map<ClassLoader, Binding> bindings = new WeakHashMap<>();
    private final Set<String> loaded = new HashSet<>();
    private final Set<String> loadedPackages = new HashSet<>();

    /** The probe's own, with the subtypes that have been met. */
    private final List<Statement> statements;

    private final boolean hasSubtypes;
    /** The lines {@code requires} that the class which is being woven has met. */
    private final Set<Integer> met = new HashSet<>();

    /** The class that is being woven, with its calls if a line needs them. */
    private Outline current;

    /** The superclasses that have been looked up, by name. */
    private final Map<String, String> parents = new HashMap<>();

    /** A built-in probe's lines are reported only once the loaded release is known to have nothing for them. */
    public ProbePlan(Probe probe, AgentContext context, boolean builtIn) {
        super(
                probe.title(),
                probe.statements().stream()
                        .flatMap(line -> line.classes().stream())
                        .distinct()
                        .toList());
        this.probe = probe;
        this.context = context;
        semantics = Semantics.of(probe);
        matches = new Matches(probe, context.ledger().coverage, builtIn);
        statements = new ArrayList<>(probe.statements());
        hasSubtypes = classes().stream().anyMatch(name -> name.endsWith("+"));
        context.ledger()
                .sites
                .libraries
                .add(
                        probe.packages(),
                        probe.kinds().stream().map(Probe.Described::name).toList());
        context.ledger().writers.add(new Bounds(probe.bounds()));
        matches.report();
        if (builtIn && !probe.packages().isEmpty()) {
            requireJdkClasses();
        }
    }

    /** A class of the JDK's that has been renamed would never load, and its handles would go unseen. */
    private void requireJdkClasses() {
        for (String type : classes()) {
            if (new Frame(type, "", null, 0).isJdk() && ClassFiles.outline(null, type) == null) {
                context.ledger().coverage.set(title(), Status.FAILED, "this JDK has no " + type);
            }
        }
    }

    @Override
    public synchronized boolean recognises(ClassLoader loader, Shape shape) {
        if (!semantics.recognises(shape)) {
            return false;
        }
        if (hasSubtypes) {
            Outline outline = shape.outline();
            statements.replaceAll(
                    statement -> statement.withSubtype(outline, type -> ClassFiles.outline(loader, type)));
            if (statements.stream().noneMatch(statement -> statement.covers(outline.type()))) {
                return false;
            }
        }
        boolean needsCalls = statements.stream()
                .anyMatch(statement -> !statement.checks().at().isEmpty() && statement.covers(shape.type()));
        current = needsCalls ? Outline.withCalls(shape.reader()) : null;
        return true;
    }

    @Override
    public synchronized ClassVisitor reshape(Shape shape, ClassVisitor next) {
        boolean checked = context.options().useAfterClose() != Options.UseAfterClose.OFF
                && statements.stream().anyMatch(Statement::isForChecks);
        return checked && makesOwners(shape.type()) ? OwnerField.addTo(shape, next) : next;
    }

    /** Whether a line makes the objects of this class handles, or the owners of handles. */
    private boolean makesOwners(String type) {
        for (Statement statement : statements) {
            boolean builds = statement.verb().yields()
                    && statement.handle().fields().isEmpty()
                    && (statement.handle().operand() instanceof Operand.This
                            || statement.handle().operand() instanceof Operand.Result
                                    && statement.methods().stream().anyMatch(name -> name.matches("new(\\(.*)?")));
            boolean owns = statement.owner().operand() instanceof Operand.This
                    && statement.owner().fields().isEmpty();
            if (statement.covers(type) && (builds || owns)) {
                return true;
            }
        }
        return false;
    }

    private boolean isOwnersMethod(ClassLoader loader, Target method) {
        String type = method.isStatic() ? "" : method.type();
        for (int depth = 0; depth < MAX_DEPTH && !type.isEmpty() && !type.startsWith("java."); depth++) {
            if (makesOwners(type)) {
                return true;
            }
            type = parents.computeIfAbsent(
                    type,
                    name -> Optional.ofNullable(ClassFiles.outline(loader, name))
                            .map(Outline::parent)
                            .orElse(""));
        }
        return false;
    }

    @Override
    public synchronized List<Advice> advise(ClassLoader loader, Target method) {
        List<Advice> advice = new ArrayList<>();
        List<Advice> last = new ArrayList<>();
        for (Statement statement : statements) {
            if (statement.verb() == Verb.REQUIRES && statement.names(method)) {
                matches.add(statement);
                met.add(statement.line());
            } else if (statement.applies(method)) {
                List<Target> callees = statement.checks().at().isEmpty()
                        ? List.of()
                        : statement.checks().callsIn(method, current);
                if (callees.isEmpty() != statement.checks().at().isEmpty()) {
                    continue;
                }
                // A close is checked before it counts, and a parent is noted after the open.
                addChecks(
                        loader,
                        statement,
                        method,
                        callees,
                        statement.checks().parent().isNone() ? advice : last);
                if (statement.verb().yields()) {
                    context.ledger().coverage.set(title(), Status.WATCHED, "");
                }
                if (statement.verb().follows()) {
                    advice.addAll(
                            new Following(context.ledger(), context.internals()).advice(statement, method, callees));
                } else if (!statement.verb().isCheck()) {
                    matches.add(statement);
                    advise(binding(loader).hook(statement, method), statement, method, callees, advice);
                }
            }
        }
        advice.addAll(last);
        return advice;
    }

    /** What a close does on its way is no use of the handle. */
    private void addChecks(
            ClassLoader loader, Statement statement, Target method, List<Target> callees, List<Advice> advice) {
        if (statement.verb() == Verb.USE && (method.name().equals("<init>") || isClose(method))) {
            return;
        }
        matches.add(statement);
        if (context.options().useAfterClose() != Options.UseAfterClose.OFF
                && (statement.isForChecks() || statement.verb() == Verb.CLOSE)) {
            boolean isOwners = statement.verb() == Verb.CLOSE && isOwnersMethod(loader, method);
            advice.addAll(new UseChecks(binding(loader), statement, method, isOwners).advice(callees));
        }
    }

    private boolean isClose(Target method) {
        return statements.stream().anyMatch(other -> CLOSING.contains(other.verb()) && other.names(method));
    }

    private void advise(Call call, Statement statement, Target method, List<Target> callees, List<Advice> advice) {
        Operand handle = statement.handle().in(method).operand();
        Operand self = method.isStatic() ? Operand.NOTHING : Operand.THIS;
        Operand result =
                statement.fails() != null && statement.fails().needsResult() ? Operand.RESULT : Operand.NOTHING;
        boolean closesOperand = statement.verb() == Verb.CLOSE && !(handle instanceof Operand.Result);
        call.outcomes = success -> matches.called(statement, success);
        if (closesOperand && statement.fails() != null) {
            advice.addAll(new ConditionalClose((Close) call).advice(handle, result, self));
            return;
        }
        Operand name = statement.name().in(method).operand();
        Operand owner =
                statement.verb().ends() ? self : statement.owner().in(method).operand();
        Operand size = statement.size().in(method).operand();
        Moment moment = callees.isEmpty() ? moment(statement, method) : Moment.BEFORE_CALL;
        advice.add(Advice.withDetails(moment, call, handle, handle, result, name, owner, size, size)
                .around(callees));
        if (closesOperand && moment == Moment.RETURN) {
            advice.add(Advice.threw(call, handle, handle));
        }
    }

    /**
     * A close counts on the way in: afterwards its field may be cleared, and another thread may have been given the same
     * address. Only a rule that must know how the call went waits for its end.
     */
    private Moment moment(Statement statement, Target method) {
        boolean needsEnd = statement.fails() != null
                || method.name().equals("<init>")
                || Stream.of(statement.handle(), statement.name(), statement.owner(), statement.size())
                        .anyMatch(value -> value.operand() instanceof Operand.Result);
        boolean early = statement.verb() == Verb.DONE
                || statement.verb() == Verb.BEFORE
                || statement.verb() == Verb.CLOSE && !semantics.hasCheckedIds();
        return early && !needsEnd ? Moment.ENTRY : Moment.RETURN;
    }

    @Override
    public synchronized void woven(ClassLoader loader, String type, List<Target> missed) {
        loaded.add(type);
        findMisses(loader, type);
        for (Statement statement : statements) {
            if (statement.verb() == Verb.REQUIRES && statement.covers(type) && !met.remove(statement.line())) {
                String reason = "this release is not one that " + probe.source() + " knows: " + type + " has no "
                        + String.join(" or ", statement.methods());
                probe.kinds().forEach(kind -> binding(loader).giveUp(kind.name(), reason));
            }
        }
        matches.report();
        if (semantics.hasCheckedIds()) {
            return;
        }
        for (Probe.Described kind : probe.kinds()) {
            List<Statement> closers = probe.statements().stream()
                    .filter(statement ->
                            statement.verb() == Verb.CLOSE && statement.kinds().contains(kind.name()))
                    .toList();
            if (closers.stream().anyMatch(statement -> missed.stream().anyMatch(statement::applies))) {
                binding(loader).giveUp(kind.name(), "its native close was loaded before the agent");
            } else if (!closers.isEmpty()
                    && closers.stream()
                            .allMatch(
                                    statement -> !matches.has(statement) && loaded.containsAll(statement.classes()))) {
                binding(loader).giveUp(kind.name(), "no method that closes it was found");
            }
        }
    }

    /** Finds the lines that can match nothing in this release: those of a class that has just loaded, or of its package. */
    private void findMisses(ClassLoader loader, String type) {
        String home = packageOf(type);
        boolean isFirst = loadedPackages.add(home);
        for (Statement statement : statements) {
            if (!matches.awaits(statement)) {
                continue;
            }
            boolean isOwn = statement.covers(type);
            boolean isNear = isFirst
                    && statement.classes().stream()
                            .anyMatch(name -> packageOf(name).equals(home));
            if ((isOwn || isNear)
                    && statement.classes().stream()
                            .allMatch(name -> loaded.contains(name)
                                    || ClassFiles.exists(loader, type)
                                            && (!ClassFiles.exists(loader, name)
                                                    || isOwn
                                                            && hasNothingFor(
                                                                    statement, ClassFiles.outline(loader, name))))) {
                matches.miss(statement);
            }
        }
    }

    private static String packageOf(String type) {
        return type.substring(0, type.lastIndexOf('.') + 1);
    }

    private static boolean hasNothingFor(Statement statement, Outline outline) {
        return outline != null
                && outline.methods().stream().filter(Target::isWeavable).noneMatch(statement::applies);
    }

    @Override
    public synchronized void failed(ClassLoader loader) {
        probe.kinds().forEach(kind -> binding(loader).giveUp(kind.name(), "one of its classes could not be woven"));
    }

    private Binding binding(ClassLoader loader) {
        return existingBinding(loader)
                .orElseGet(() -> bindings.computeIfAbsent(loader, key -> semantics.bind(probe, context, key)));
    }

    /** A library may span a loader and its parent. Each copy of HDF5, though, counts the same ids up. */
    private Optional<Binding> existingBinding(ClassLoader loader) {
        ClassLoader owner = loader;
        while (owner != null && !bindings.containsKey(owner) && !semantics.hasCheckedIds()) {
            owner = owner.getParent();
        }
        return Optional.ofNullable(bindings.get(owner));
    }
}
