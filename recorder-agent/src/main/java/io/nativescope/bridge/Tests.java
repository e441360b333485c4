package io.nativescope.bridge;

import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.output.TestEvents;
import io.nativescope.ledger.sites.RunningTests;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that the JUnit extension knows of the agent. An extension of any release finds this class by name, so its public methods
 * never change.
 */
public final class Tests {
    private static volatile Ledger ledger;

    private Tests() {}

    /** Called by the agent. */
    public static void countInto(Ledger agents) {
        ledger = agents;
    }

    public static boolean isWatching() {
        return ledger != null;
    }

    /** A test, or with no {@code #} in the name a class of tests, begins on the current thread. */
    public static void begin(String name) {
        ledger.sites.tests.begin(
                new RunningTests.Test(name, Thread.currentThread().getName()));
    }

    /** {@code thread} is the name that the thread had when the test began. */
    public static void end(String name, String thread) {
        ledger.sites.tests.end(new RunningTests.Test(name, thread));
    }

    /** The events of the live handles and the faults that arose in these tests: fields by name, and the type under {@code @type}. */
    public static List<Map<String, Object>> leftBy(List<String> names) {
        Carrier.pin();
        try {
            return TestEvents.of(ledger, names);
        } finally {
            Carrier.unpin();
        }
    }

    /** Why no test can be judged, or null. */
    public static String failure() {
        return ledger.coverage.entries().entrySet().stream()
                .filter(entry -> entry.getValue().status() == Status.FAILED)
                .map(entry -> "the agent failed to watch " + entry.getKey() + ": "
                        + entry.getValue().detail())
                .findFirst()
                .orElse(null);
    }

    /** Each reason why a test may leak unseen. */
    public static List<String> blindSpots() {
        List<String> reasons = new ArrayList<>();
        ledger.coverage.entries().forEach((subject, entry) -> {
            if (entry.status() != Status.WATCHED && entry.status() != Status.NO_PROBE) {
                reasons.add(subject + ": " + entry.detail());
            }
        });
        if (ledger.mode != Mode.CHECK) {
            reasons.add("the agent that was already in this JVM is in production mode, which sees only some calls");
        }
        return reasons;
    }
}
