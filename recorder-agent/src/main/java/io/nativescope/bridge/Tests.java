package io.nativescope.bridge;

import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.output.TestEvents;
import io.nativescope.ledger.sites.RunningTests;
import io.nativescope.ledger.sites.Site;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/**
 * All that the JUnit extension knows of the agent. An extension of any release finds this class by name, so its public methods
 * never change.
 */
public final class Tests {
    /** What the agent does for {@link #beginEra} and {@link #inspectMemory}. */
    public interface Memory {
        int beginEra();

        List<Map<String, Object>> inspect(String test, int era);
    }

    private static volatile Memory memory;
    private static volatile Ledger ledger;
    private static volatile Consumer<Boolean> guards;
    private static volatile Consumer<List<Site>> holderSearch;

    private Tests() {}

    /** Called by the agent. */
    public static void countInto(
            Ledger agents, Consumer<Boolean> guardSwitch, Consumer<List<Site>> search, Memory blocks) {
        memory = blocks;
        holderSearch = search;
        guards = guardSwitch;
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

    /**
     * A part of a checked test or class begins on the current thread. {@link #end} ends it.
     *
     * @param part any text but an empty one
     * @param refuses is given a wrong call's rule and kind, and its stack, and says whether to throw in its place
     */
    public static void beginPart(String name, String part, BiPredicate<List<String>, StackTraceElement[]> refuses) {
        ledger.sites.tests.beginChecked(new RunningTests.Test(name, part), refuses);
    }

    /** Whether native code gets arrays as guarded copies, if the agent's options allow that. */
    public static void guardArrays(boolean wanted) {
        guards.accept(wanted);
    }

    /** {@code thread} is the name that the thread had when the test began, or the part. */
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

    /**
     * Like {@link #leftBy}, with what running tests may be working with too. An event of one of the test's sites has under
     * {@code @parts} the name and the part of each test that the site may belong to. A runner's part is empty.
     */
    public static List<Map<String, Object>> leftIn(String name) {
        Carrier.pin();
        try {
            Map<Long, Site> sites = new HashMap<>();
            ledger.sites.inTest(name).forEach(site -> sites.put((long) site.id, site));
            List<Map<String, Object>> events = TestEvents.of(ledger, Set.copyOf(sites.values()));
            for (Map<String, Object> event : events) {
                Site site = event.get("siteId") instanceof Number id ? sites.get(id.longValue()) : null;
                if (site != null) {
                    event.put(
                            "@parts",
                            site.tests.stream()
                                    .map(test -> List.of(test.name(), test.thread()))
                                    .toList());
                }
            }
            return events;
        } finally {
            Carrier.unpin();
        }
    }

    /** Searches the heap for what refers to the handles that tests of this name have left. {@link #leftIn} then tells it. */
    public static void findHolders(String name) {
        Carrier.pin();
        try {
            holderSearch.accept(ledger.sites.inTest(name));
        } finally {
            Carrier.unpin();
        }
    }

    /** Returns a number for the blocks that are allocated from now on. */
    public static int beginEra() {
        return memory.beginEra();
    }

    /**
     * Call it as a test or a class ends, while it still counts as running. What has been damaged becomes a fault in
     * {@link #leftIn}. Returns the events of the blocks that it has lost since that era began.
     */
    public static List<Map<String, Object>> inspectMemory(String name, int era) {
        Carrier.pin();
        try {
            return memory.inspect(name, era);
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
