package io.nativescope.jni;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.events.ArrayOverrunEvent;
import io.nativescope.events.FaultEvent;
import io.nativescope.events.JniCallInCriticalEvent;
import io.nativescope.events.JniMisuseEvent;
import io.nativescope.events.PinMismatchEvent;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.EarlierCalls;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.sites.Site;
import io.nativescope.recording.Flusher;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Records the wrong calls that the C library finds in check mode. */
final class JniFaults {
    static final String CRITICAL = "jni.critical";

    /** Fault in threads.h. */
    record Fault(
            int problem, int holdType, int caller, long count, String function, int type, long bytes, long reach) {}

    /** The kind of the calls that break a rule which is not about what they hold. */
    private static final String CALL = "jni.call";

    /** By JNI's jobjectRefType. */
    private static final List<String> SORTS = List.of("stale", "local", "global", "weak");

    /** In the order of Problem in threads.h. */
    private enum Problem {
        WROTE_BEFORE("before the start of"),
        WROTE_AFTER("past the end of"),
        OTHER_OBJECT("named another array or string"),
        OTHER_POINTER("named a pointer that was not held"),
        WRONG_FUNCTION("used the wrong function"),
        OTHER_THREAD("came from another thread"),
        STALE_REFERENCE("named a reference that was no longer valid"),
        CALL_IN_CRITICAL(""),
        EXCEPTION_PENDING("with an exception pending"),
        READ_WITH_EXCEPTION_PENDING("with an exception pending, which it leaves alone"),
        OTHER_THREADS_ENV("with another thread's JNIEnv"),
        STALE_LOCAL("with a reference that was no longer valid"),
        STALE_IGNORED_CLASS("with a class that was no longer valid, which HotSpot does not use"),
        DELETED_REFERENCE("with a reference that had been deleted"),
        DELETED_TWICE("to delete a reference twice"),
        DELETED_AS_ANOTHER_SORT("to delete a reference of another sort"),
        OTHER_FIELD_TYPE("on a field of another type"),
        OTHER_ARRAY_TYPE("on an array of another type"),
        OTHER_TYPE_OF_SAME_SIZE("on another type of the same size");

        final String words;

        Problem(String words) {
            this.words = words;
        }

        boolean breaksARule() {
            return compareTo(CALL_IN_CRITICAL) > 0;
        }
    }

    private final Ledger ledger;
    private final Callers callers;
    private final Flusher flusher;
    private final JdkInternals internals;
    private final Map<String, Site> unknown = new ConcurrentHashMap<>();

    JniFaults(Ledger ledger, Callers callers, Flusher flusher, JdkInternals internals) {
        this.internals = internals;
        this.flusher = flusher;
        this.ledger = ledger;
        this.callers = callers;
    }

    void found(Fault fault, byte[] nativeStack) {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        Problem problem = Problem.values()[fault.problem()];
        // A hook may call its library, and what that call does wrong is not the program's fault.
        if (Stream.of(stack).anyMatch(frame -> frame.getClassName().startsWith("java.nativescope."))
                || (problem == Problem.STALE_LOCAL || problem == Problem.STALE_IGNORED_CLASS)
                        && hasOuterNativeCall(stack)) {
            return;
        }
        Site stackless = unknown.computeIfAbsent(
                problem.breaksARule() ? CALL : kind(fault.holdType()),
                kind -> ledger.sites.stackless(kind, KindTraits.of(KindTraits.Family.PIN), null));
        Site site = problem == Problem.OTHER_THREADS_ENV && fault.reach() != 0
                ? callers.of(stackOfLender(fault.reach()), fault.caller(), stackless)
                : callers.here(fault.caller(), stackless);
        // A call inside a critical section is reported at its end, which has another stack.
        EarlierCalls earlier =
                EarlierCalls.none(problem == Problem.CALL_IN_CRITICAL ? "" : new String(nativeStack, UTF_8));
        // The C library knows the JDK's code by its address, and a tail call hides that.
        if (!site.isInJdk() && add(fault, problem, site, earlier)) {
            flusher.flush();
        }
    }

    /** Its local references are still good, though the JVM knows only those of the innermost call. */
    private static boolean hasOuterNativeCall(StackTraceElement[] stack) {
        return Stream.of(stack)
                        .filter(frame -> frame.isNativeMethod()
                                && (!Frame.of(frame).isJdk()
                                        || frame.getClassName().startsWith("jdk.internal.loader.")))
                        .count()
                > 1;
    }

    /** The stack of the thread whose JNIEnv lies so far from this one's, if it is in a native call that may have lent it. */
    private StackTraceElement[] stackOfLender(long distance) {
        if (internals.has(Internal.NATIVE_THREAD)) {
            long wanted = (long) internals.get(Internal.NATIVE_THREAD, Thread.currentThread()) + distance;
            for (Thread thread : AgentThread.allThreads()) {
                StackTraceElement[] stack = (long) internals.get(Internal.NATIVE_THREAD, thread) == wanted
                        ? thread.getStackTrace()
                        : new StackTraceElement[0];
                if (stack.length > 0
                        && stack[0].isNativeMethod()
                        && !Frame.of(stack[0]).isJdk()) {
                    return stack;
                }
            }
        }
        return new StackTraceElement[0];
    }

    private boolean add(Fault fault, Problem problem, Site site, EarlierCalls earlier) {
        String words = problem == Problem.CALL_IN_CRITICAL ? fault.function() : problem.words;
        String detail = switch (problem) {
            case WROTE_BEFORE, WROTE_AFTER ->
                fault.reach()
                        + (fault.reach() == 1 ? " byte " : " bytes ")
                        + words
                        + ' '
                        + Elements.describe(fault.type(), fault.bytes());
            case CALL_IN_CRITICAL -> words + " was called";
            case OTHER_OBJECT, WRONG_FUNCTION, OTHER_THREAD, STALE_REFERENCE ->
                fault.function() + " after " + Elements.getter(fault.holdType());
            case OTHER_THREADS_ENV ->
                fault.function() + (fault.reach() != 0 ? " on a thread that is not attached" : "");
            case DELETED_AS_ANOTHER_SORT -> fault.function() + " on a " + SORTS.get(fault.type()) + " reference";
            case OTHER_FIELD_TYPE, OTHER_ARRAY_TYPE, OTHER_TYPE_OF_SAME_SIZE ->
                fault.function() + " on "
                        + Elements.holder(fault.type(), fault.function().endsWith("Field"));
            default -> fault.function();
        };
        Supplier<FaultEvent> event = switch (problem) {
            case WROTE_BEFORE, WROTE_AFTER -> ArrayOverrunEvent::new;
            case CALL_IN_CRITICAL -> JniCallInCriticalEvent::new;
            default -> problem.breaksARule() ? JniMisuseEvent::new : PinMismatchEvent::new;
        };
        Callers.Symbol symbol = callers.symbol(fault.caller());
        String by = symbol.name().startsWith("unknown ") ? "" : ", by " + symbol;
        return ledger.faults.add(event, site, words, detail + by, fault.count(), earlier);
    }

    private static String kind(int holdType) {
        String getter = Elements.getter(holdType);
        if (getter.endsWith("Ref")) {
            return getter.contains("Weak") ? "jni.weak-ref" : "jni.global-ref";
        }
        return getter.endsWith("Critical")
                ? CRITICAL
                : getter.endsWith("Chars") ? "jni.string-chars" : "jni.array-elements";
    }
}
