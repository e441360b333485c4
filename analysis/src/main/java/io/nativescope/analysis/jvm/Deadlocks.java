package io.nativescope.analysis;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One JVM's deadlocks. */
final class Cycles {
    private final Map<Long, Map<Long, Finding.Related>> threadsByCycle = new TreeMap<>();

    void accept(Event event) {
        String words = '"' + event.text("threadName") + "\" holds " + simple(event.text("holds")) + " and wants "
                + simple(event.text("wants"));
        Stack stack = Stacks.unblamed(event.text("stack"));
        threadsByCycle
                .computeIfAbsent(event.number("cycle"), cycle -> new TreeMap<>())
                .put(event.number("threadId"), new Finding.Related(words, stack));
    }

    /** As in Object@1b6d3586, and ReentrantLock@4554617c for that lock's synchronizer. */
    private static String simple(String lock) {
        return lock.substring(lock.lastIndexOf('.') + 1).replaceFirst("\\$(Nonf|F)airSync@", "@");
    }

    List<Claim> claims() {
        return threadsByCycle.values().stream().map(Cycles::claim).toList();
    }

    private static Claim claim(Map<Long, Finding.Related> cycle) {
        // Which thread came first is chance, and the fingerprint must not be.
        List<Finding.Related> threads = cycle.values().stream()
                .sorted(Comparator.comparing(
                        thread -> thread.stack().site().map(Frame::toString).orElse("")))
                .toList();
        Claim claim = new Claim(
                Rule.DEADLOCK,
                Severity.WARNING,
                "jvm.lock",
                threads.get(0).stack(),
                threads.size(),
                count -> Words.count(count, "thread") + (count == 1 ? " is" : " are") + " deadlocked");
        claim.evidence.add("each waits for a lock that the next holds");
        claim.related = threads;
        claim.advice = "Take these locks in one order everywhere, or let go of one before taking the other.";
        return claim;
    }
}
