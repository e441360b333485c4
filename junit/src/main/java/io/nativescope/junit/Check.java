package io.nativescope.junit;

import static io.nativescope.junit.Leftovers.isCount;
import static io.nativescope.junit.Leftovers.isWrongCall;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.files.Suppressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;

/**
 * The check of one test or class. It answers for each wrong call in its whole run, and for the handles that its own code opens.
 * What an extension opens may be kept for later classes.
 *
 * <p>The verdict comes as JUnit closes the test's store, which is the last step that can fail a test. A store is closed from its
 * last entry to its first, so the check enters it as early as it can.
 */
@SuppressWarnings("deprecation") // Before JUnit 5.13 a store closes only a CloseableResource.
final class Check implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    private static final ExtensionContext.Namespace OURS = ExtensionContext.Namespace.create(Check.class);

    /** Another thread, such as an event loop, may still be closing what a test has let go of. */
    private static final int LOOKS = 10;

    private static final long BETWEEN_LOOKS_NANOS = 50_000_000;

    private static final Map<ExtensionContext, Check> OPEN = new ConcurrentHashMap<>();
    private static final Set<String> CHECKED_NAMES = ConcurrentHashMap.newKeySet();

    /** The checks that have left something for the end of a class. */
    private static final List<Check> PUT_OFF = new CopyOnWriteArrayList<>();

    private final Agent agent = Agent.get();
    private final Fixtures fixtures = new Fixtures();
    private final int era = agent.beginEra();
    private final List<Runnable> endings = new CopyOnWriteArrayList<>();
    private final ExtensionContext context;
    private final Suppressions accepted;
    private final Part whole;

    /** The checks that this one is inside, the nearest first. */
    private final List<Check> outer;

    private volatile boolean hasFailed;

    private Check(ExtensionContext context) {
        this.context = context;
        accepted = Accepted.by(context);
        outer = around(context).toList();
        String name = context.getRequiredTestClass().getName()
                + context.getTestMethod().map(method -> '#' + method.getName()).orElse("");
        // Repetitions on one thread share their sites, so that a long run of them does not fill the ledger.
        whole = new Part(name, Thread.currentThread().getId() + "/" + outer.size());
    }

    /** Begins the check of a test or a class, unless it has begun. */
    static Check of(ExtensionContext context) {
        Check check = OPEN.get(context);
        if (check == null) {
            check = new Check(context);
            context.getStore(OURS).put(Check.class, check);
            OPEN.put(context, check);
            CHECKED_NAMES.add(check.whole.test());
            check.agent.countChecks(1);
            check.endings.add(check.agent.begin(check.whole, check.accepted));
        }
        return check;
    }

    /** The checks that have begun, of this context and of those that it is inside, the nearest first. */
    static Stream<Check> around(ExtensionContext context) {
        return Stream.iterate(
                        context, Objects::nonNull, each -> each.getParent().orElse(null))
                .map(OPEN::get)
                .filter(Objects::nonNull);
    }

    boolean isOfClass() {
        return context.getTestMethod().isEmpty();
    }

    /** Runs some of the test's own code, on whatever thread JUnit has chosen for it. */
    <T> T run(Invocation<T> code, List<Object> arguments) throws Throwable {
        fixtures.watch(context, arguments);
        Runnable end = agent.begin(ownCode(), accepted);
        boolean returned = false;
        try {
            T result = code.proceed();
            returned = true;
            return result;
        } finally {
            end.run();
            fixtures.noteChanges();
            if (!returned) {
                hasFailed = true;
            }
        }
    }

    /** The test's own code may run at any time from now on, as a factory's stream is read. */
    void runToTheEnd() {
        endings.add(agent.begin(ownCode(), accepted));
    }

    /** Makes an instance of the class. It comes before its test, so what it opens is the class's. */
    <T> T construct(Invocation<T> constructor) throws Throwable {
        Runnable end = agent.begin(instance(), accepted);
        try {
            return constructor.proceed();
        } finally {
            end.run();
        }
    }

    /** A test of this class has ended. If it did not pass, the code that closes its instance's fields may not have run. */
    void dropInstance(boolean passed) {
        Part instance = instance();
        left(false, event -> !isWrongCall(event) && Part.of(event).contains(instance))
                .settle(passed);
    }

    /** The class's tests have ended, and its store is about to be closed. */
    void endClass() {
        Stream.concat(Stream.of(this), PUT_OFF.stream().filter(check -> check.outer.contains(this)))
                .forEach(check -> check.fixtures.noteChanges());
    }

    private Part ownCode() {
        return whole.inner("code");
    }

    private Part instance() {
        return whole.inner("new" + Thread.currentThread().getId());
    }

    @Override
    public void close() {
        List<PlainEvent> lost = agent.inspectMemory(whole.test(), era);
        endings.forEach(Runnable::run);
        agent.countChecks(-1);
        hasFailed |= context.getExecutionException().isPresent();
        fixtures.dropClosed();
        OPEN.remove(context);
        List<Finding> warnings = new ArrayList<>(judgeNow());
        warnings.addAll(judgeLost(lost));
        if (isOfClass() && outer.isEmpty()) {
            synchronized (PUT_OFF) {
                PUT_OFF.stream()
                        .filter(check -> !isOpen(check.suite().orElseThrow().whole))
                        .forEach(check -> warnings.addAll(check.judgeLate()));
            }
        }
        Failures.throwFor(warnings);
    }

    /** Nothing can free these blocks any more. Those of a handle that has leaked are left to the verdict on that handle. */
    private List<Finding> judgeLost(List<PlainEvent> lost) {
        if (lost.isEmpty() || hasFailed) {
            return List.of();
        }
        return Leftovers.warnings(
                        Stream.concat(agent.leftIn(whole.test()).stream(), lost.stream())
                                .toList(),
                        accepted)
                .stream()
                .filter(finding -> finding.rule().id().equals("native-memory-leak"))
                .toList();
    }

    /** The outermost class that is checked. There is none for a method that has the annotation by itself. */
    private Optional<Check> suite() {
        return Stream.concat(Stream.of(this), outer.stream())
                .filter(Check::isOfClass)
                .reduce((inner, outermost) -> outermost);
    }

    /** Judges what is surely this check's, and puts off the rest. */
    private List<Finding> judgeNow() {
        List<PlainEvent> events = agent.leftIn(whole.test());
        if (events.stream().noneMatch(event -> isCount(event) && mayBeMine(event))) {
            return List.of();
        }
        boolean hasSuite = suite().isPresent();
        Predicate<PlainEvent> isSure = event -> isOnlyMine(event) || isWrongCall(event) && !hasSuite;
        // A test that has failed has left things half done.
        boolean leaksWait = !hasFailed && (isOfClass() || fixtures.haveChanged());
        Predicate<Finding> fails = finding -> finding.rule().canCrash() || !hasFailed && !leaksWait;
        Leftovers left = await(false, isSure, fails);
        List<Finding> warnings = left.warnings(accepted);
        left.settle(leaksWait);
        Leftovers shared = left(false, isSure.negate());
        List<Finding> uncertain = shared.warnings(accepted);
        if (uncertain.isEmpty()) {
            // What this test accepts must not fail one that ran beside it.
            shared.settle(false);
        }
        if (hasSuite && (leaksWait || !uncertain.isEmpty())) {
            PUT_OFF.add(this);
        } else if (!hasFailed) {
            Failures.tellUnjudged(
                    whole.test(),
                    Stream.concat(warnings.stream().filter(fails.negate()), uncertain.stream())
                            .toList(),
                    "It may be closed after the test. Put @NoNativeLeaks on the class to have it judged then");
        }
        return warnings.stream().filter(fails).toList();
    }

    /** Judges what was put off, but for what a class that is still running may own. */
    private List<Finding> judgeLate() {
        Predicate<PlainEvent> isOver = event -> Part.of(event).stream().noneMatch(Check::isOpen);
        if (agent.leftIn(whole.test()).stream().filter(this::mayBeMine).allMatch(isOver)) {
            PUT_OFF.remove(this);
        }
        fixtures.dropClosed();
        Predicate<Finding> fails = finding -> finding.rule().canCrash() || !hasFailed && !fixtures.mayOutlastClass();
        Leftovers left = await(true, isOver, fails);
        List<Finding> warnings = left.warnings(accepted);
        left.settle(false);
        Failures.tellUnjudged(
                whole.test(),
                warnings.stream()
                        .filter(finding -> !hasFailed && !fails.test(finding))
                        .toList(),
                "It may have been handed to an extension's resource that is still open. nativescope run judges that");
        return warnings.stream().filter(fails).toList();
    }

    private static boolean isOpen(Part part) {
        return OPEN.values().stream().anyMatch(check -> check.whole.equals(part.whole()));
    }

    private Leftovers await(boolean all, Predicate<PlainEvent> counts, Predicate<Finding> fails) {
        for (int look = 0; look < LOOKS; look++) {
            Leftovers left = left(all, counts);
            if (left.warnings(accepted).stream()
                    .noneMatch(finding -> fails.test(finding) && !finding.rule().canCrash())) {
                return left;
            }
            LockSupport.parkNanos(BETWEEN_LOOKS_NANOS);
        }
        agent.findHolders(whole.test());
        return left(all, counts);
    }

    private Leftovers left(boolean all, Predicate<PlainEvent> counts) {
        return new Leftovers(
                agent.leftIn(whole.test()).stream()
                        .filter(event -> !isCount(event) || mayBeMine(event) && counts.test(event))
                        .toList(),
                all);
    }

    /** What may be the work of a test that has not asked for the check fails no test. */
    private boolean mayBeMine(PlainEvent event) {
        List<Part> parts = Part.of(event);
        return parts.stream().allMatch(part -> CHECKED_NAMES.contains(part.test()))
                && (parts.stream().allMatch(part -> part.id().isEmpty())
                        || parts.stream()
                                .anyMatch(part ->
                                        part.whole().equals(whole) && (isWrongCall(event) || !part.equals(whole))));
    }

    /** A thread that belongs to no test may have worked for any that ran beside this one. */
    private boolean isOnlyMine(PlainEvent event) {
        return Part.of(event).stream()
                .allMatch(part -> part.id().isEmpty()
                        || part.whole().equals(whole)
                        || outer.stream().anyMatch(check -> check.whole.equals(part)));
    }
}
