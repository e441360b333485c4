package io.nativescope.analysis;

import java.util.List;
import java.util.Map;
import java.util.SortedSet;

/**
 * One fault at one site, in all the processes that had it.
 *
 * @param fingerprint names the finding in a way that survives moved lines
 * @param evidence how we know, in short phrases
 * @param examples paths or names of some of the handles
 * @param trend the count over time, or nothing
 * @param details further facts for programs to read; values are strings, numbers or booleans
 * @param ranks the MPI ranks that had it
 * @param related the stacks that together make the finding, as of each thread in a deadlock, or nothing
 */
public record Finding(
        Rule rule,
        Severity severity,
        String kind,
        long count,
        boolean estimated,
        String fingerprint,
        String summary,
        String advice,
        Stack stack,
        List<String> evidence,
        List<String> examples,
        List<Point> trend,
        Map<String, Object> details,
        SortedSet<Integer> ranks,
        List<Related> related) {

    /** The related stacks or, if there are none, the finding's own with an empty label. */
    public List<Related> stacks() {
        return related.isEmpty() && stack.site().isPresent() ? List.of(new Related("", stack)) : related;
    }

    /** A stack, and its part in a finding. */
    public record Related(String label, Stack stack) {}

    /** A value at a time in milliseconds since the epoch. */
    public record Point(long time, long value) {}
}
