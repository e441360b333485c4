package io.nativescope.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** A finding in one JVM, before equal ones are merged. The rules fill it in. */
final class Claim {
    final Rule rule;
    final Severity severity;
    final String kind;
    final Stack stack;
    final long count;

    /** Words the summary for a count, which is known only after merging. */
    final LongFunction<String> summary;

    final List<String> evidence = new ArrayList<>();
    final Map<String, Object> details = new LinkedHashMap<>();

    /** Keeps apart different faults of one rule at one site. */
    String problem = "";

    String advice = "";
    boolean estimated;
    List<String> examples = List.of();

    /** Evidence that differs from rank to rank, and so is gathered from all. */
    List<String> perRank = List.of();

    List<Finding.Point> trend = List.of();
    List<Finding.Related> related = List.of();

    Claim(Rule rule, Severity severity, String kind, Stack stack, long count, LongFunction<String> summary) {
        this.rule = rule;
        this.severity = severity;
        this.kind = kind;
        this.stack = stack;
        this.count = count;
        this.summary = summary;
    }

    /** A summary such as "3 files were closed twice". */
    static LongFunction<String> passive(String noun, String participle) {
        return count -> Words.count(count, noun) + (count == 1 ? " was " : " were ") + participle;
    }
}
