package io.nativescope.jni;

import io.nativescope.events.ArrayOverrunEvent;
import io.nativescope.events.JniCallInCriticalEvent;
import io.nativescope.events.PinMismatchEvent;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.sites.Site;
import io.nativescope.recording.Flusher;
import io.nativescope.terms.KindTraits;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Records the wrong calls that the C library finds in check mode. */
final class JniFaults {
    static final String CRITICAL = "jni.critical";

    /** Fault in threads.h. */
    record Fault(
            int problem, int holdType, int caller, long count, String function, int type, long bytes, long reach) {}

    /** In the order of Problem in threads.h. */
    private enum Problem {
        WROTE_BEFORE,
        WROTE_AFTER,
        OTHER_OBJECT,
        OTHER_POINTER,
        WRONG_FUNCTION,
        OTHER_THREAD,
        STALE_REFERENCE,
        CALL_IN_CRITICAL
    }

    private final Ledger ledger;
    private final Callers callers;
    private final Flusher flusher;
    private final Map<String, Site> unknown = new ConcurrentHashMap<>();

    JniFaults(Ledger ledger, Callers callers, Flusher flusher) {
        this.flusher = flusher;
        this.ledger = ledger;
        this.callers = callers;
    }

    void found(Fault fault) {
        // A hook may call its library, and what that call does wrong is not the program's fault.
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getClassName().startsWith("java.nativescope.")) {
                return;
            }
        }
        Site stackless = unknown.computeIfAbsent(
                kind(fault.holdType()),
                kind -> ledger.sites.stackless(kind, KindTraits.of(KindTraits.Family.PIN), null));
        Site site = callers.here(fault.caller(), stackless);
        // The C library knows the JDK's code by its address, and a tail call hides that.
        if (!site.isInJdk() && add(fault, site)) {
            flusher.flush();
        }
    }

    private boolean add(Fault fault, Site site) {
        Problem problem = Problem.values()[fault.problem()];
        String words = switch (problem) {
            case WROTE_BEFORE -> "before the start of";
            case WROTE_AFTER -> "past the end of";
            case OTHER_OBJECT -> "named another array or string";
            case OTHER_POINTER -> "named a pointer that was not held";
            case WRONG_FUNCTION -> "used the wrong function";
            case STALE_REFERENCE -> "named a reference that was no longer valid";
            case OTHER_THREAD -> "came from another thread";
            case CALL_IN_CRITICAL -> fault.function();
        };
        Callers.Symbol symbol = callers.symbol(fault.caller());
        String by = symbol.name().startsWith("unknown ") ? "" : ", by " + symbol;
        return switch (problem) {
            case WROTE_BEFORE, WROTE_AFTER -> {
                String array = Elements.describe(fault.type(), fault.bytes());
                String reach = fault.reach() + (fault.reach() == 1 ? " byte " : " bytes ");
                yield ledger.faults.add(
                        ArrayOverrunEvent::new, site, words, reach + words + ' ' + array + by, fault.count(), null);
            }
            case CALL_IN_CRITICAL ->
                ledger.faults.add(
                        JniCallInCriticalEvent::new, site, words, words + " was called" + by, fault.count(), null);
            default -> {
                String after = problem == Problem.OTHER_POINTER ? "" : " after " + Elements.getter(fault.holdType());
                yield ledger.faults.add(
                        PinMismatchEvent::new, site, words, fault.function() + after + by, fault.count(), null);
            }
        };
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
