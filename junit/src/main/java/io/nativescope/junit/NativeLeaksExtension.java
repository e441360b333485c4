package io.nativescope.junit;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.files.BadInput;
import io.nativescope.files.Sources;
import io.nativescope.files.Suppressions;
import io.nativescope.format.Terminal;
import io.nativescope.format.TextReport;
import io.nativescope.gate.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** The extension behind {@link NoNativeLeaks}. JUnit's automatic detection of extensions switches it on for a whole suite. */
public final class NativeLeaksExtension
        implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private static final ExtensionContext.Namespace OURS =
            ExtensionContext.Namespace.create(NativeLeaksExtension.class);

    /** Another thread, such as an event loop, may still be closing what a test has let go of. */
    private static final int LOOKS = 10;

    private static final long BETWEEN_LOOKS_NANOS = 50_000_000;

    private static final Set<Object> TOLD = ConcurrentHashMap.newKeySet();
    private static final Map<List<Path>, Suppressions> SUPPRESSIONS = new ConcurrentHashMap<>();

    /** The outermost class that has the extension, with the names of the tests in it that have put something off. */
    private record Suite(ExtensionContext context, Runnable end, Set<String> toJudge) {}

    private record Run(Runnable end, Fixtures fixtures) {}

    /** JUnit makes it. */
    public NativeLeaksExtension() {}

    @Override
    public void beforeAll(ExtensionContext context) {
        if (context.getStore(OURS).get(Suite.class) == null) {
            Runnable end = Agent.get().begin(context.getRequiredTestClass().getName());
            context.getStore(OURS).put(Suite.class, new Suite(context, end, ConcurrentHashMap.newKeySet()));
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        // A mistake in the file must not wait for the first leak.
        suppressions(context);
        Fixtures fixtures = new Fixtures(context);
        context.getStore(OURS).put(Run.class, new Run(Agent.get().begin(name(context)), fixtures));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Run run = context.getStore(OURS).remove(Run.class, Run.class);
        if (run == null) {
            return;
        }
        run.end().run();
        tellOfBlindSpots();
        boolean hasFixture = run.fixtures().haveChanged();
        // A test that has failed has left things half done.
        boolean hasFailed = context.getExecutionException().isPresent();
        Predicate<Finding> isItsOwn = finding -> finding.rule().canCrash()
                || !hasFixture && !hasFailed && !finding.tests().certain().isEmpty();
        Leftovers left = await(List.of(name(context)), false, context, isItsOwn);
        List<Verdict.Judged> all = left.warnings(() -> suppressions(context));
        List<Verdict.Judged> own =
                all.stream().filter(judged -> isItsOwn.test(judged.finding())).toList();
        boolean putOff = !hasFailed && own.size() < all.size();
        left.settle(putOff);
        Suite suite = context.getStore(OURS).get(Suite.class, Suite.class);
        if (putOff && suite != null) {
            suite.toJudge().add(name(context));
        }
        fail(own);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        Suite suite = context.getStore(OURS).get(Suite.class, Suite.class);
        if (suite == null || suite.context() != context) {
            return;
        }
        suite.end().run();
        List<String> types = Stream.<Class<?>>iterate(
                        context.getRequiredTestClass(),
                        type -> type != Object.class && type != null,
                        Class::getSuperclass)
                .map(Class::getName)
                .toList();
        // A framework may open things for a class, and keep them for the next.
        Predicate<Finding> isItsOwn = finding -> !finding.tests().all().isEmpty()
                || finding.stack().frames().stream().anyMatch(frame -> frame.isIn(types));
        Leftovers left = await(
                Stream.concat(Stream.of(types.get(0)), suite.toJudge().stream()).toList(), true, context, isItsOwn);
        left.settle(false);
        fail(left.warnings(() -> suppressions(context)).stream()
                .filter(judged -> isItsOwn.test(judged.finding()))
                .toList());
    }

    private static String name(ExtensionContext test) {
        return test.getRequiredTestClass().getName()
                + '#'
                + test.getRequiredTestMethod().getName();
    }

    private static Leftovers await(
            List<String> tests, boolean all, ExtensionContext context, Predicate<Finding> wouldFail) {
        for (int look = 1; ; look++) {
            Leftovers left = new Leftovers(Agent.get().leftBy(tests), all);
            if (look == LOOKS
                    || left.warnings(() -> suppressions(context)).stream()
                            .map(Verdict.Judged::finding)
                            .noneMatch(finding ->
                                    wouldFail.test(finding) && !finding.rule().canCrash())) {
                return left;
            }
            LockSupport.parkNanos(BETWEEN_LOOKS_NANOS);
        }
    }

    private static Suppressions suppressions(ExtensionContext context) {
        Stream<String> annotated = Stream.iterate(
                        context, Objects::nonNull, each -> each.getParent().orElse(null))
                .flatMap(each -> AnnotationSupport.findAnnotation(each.getElement(), NoNativeLeaks.class).stream())
                .flatMap(mark -> Stream.of(mark.suppressions()));
        List<Path> files = Stream.concat(
                        annotated,
                        context.getConfigurationParameter("nativescope.suppressions").stream()
                                .flatMap(list -> Stream.of(list.split(","))))
                .filter(name -> !name.isBlank())
                .map(name -> Path.of(name.strip()))
                .toList();
        return SUPPRESSIONS.computeIfAbsent(files, key -> {
            try {
                return Suppressions.read(files);
            } catch (BadInput e) {
                throw new ExtensionConfigurationException(e.getMessage());
            }
        });
    }

    private static void tellOfBlindSpots() {
        for (Object reason : Agent.get().blindSpots()) {
            if (!reason.toString().contains("switched off")
                    && TOLD.add(reason.toString().replaceAll("\\d+", ""))) {
                System.err.println("nativescope: a test may leak unseen: " + Terminal.safe(reason.toString()));
            }
        }
    }

    /** The worst finding is the failure, and the others are its suppressed exceptions. */
    private static void fail(List<Verdict.Judged> warnings) {
        if (warnings.isEmpty()) {
            return;
        }
        Sources sources = new Sources(List.of(Path.of("")));
        List<AssertionError> failures =
                warnings.stream().map(judged -> failure(judged, sources)).toList();
        failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
        throw failures.get(0);
    }

    private static AssertionError failure(Verdict.Judged judged, Sources sources) {
        Throwable cause = judged.finding().related().stream()
                .findFirst()
                .map(earlier -> at(earlier.stack(), new Throwable(earlier.label())))
                .orElse(null);
        return at(
                judged.finding().stack(),
                new AssertionError(TextReport.of(judged, sources).stripTrailing(), cause));
    }

    private static <T extends Throwable> T at(Stack stack, T throwable) {
        throwable.setStackTrace(stack.frames().stream()
                .map(frame -> new StackTraceElement(
                        frame.type(), frame.method(), frame.file(), frame.line() == 0 ? -1 : frame.line()))
                .toArray(StackTraceElement[]::new));
        return throwable;
    }
}
