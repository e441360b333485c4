package io.nativescope.probe;

import io.nativescope.ledger.Coverage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/** What a probe's lines have matched. For a user's probe, it keeps the report told of those that do nothing. */
final class Matches {
    private final Probe probe;
    private final Coverage coverage;
    private final boolean quiet;
    private final Set<Integer> matched = new HashSet<>();
    /** For each line with {@code fails=} that has seen a call, whether any has succeeded. */
    private final Map<Integer, Boolean> succeeded = new HashMap<>();

    Matches(Probe probe, Coverage coverage, boolean quiet) {
        this.probe = probe;
        this.coverage = coverage;
        this.quiet = quiet;
    }

    synchronized void add(Probe.Rule rule) {
        matched.add(rule.line());
    }

    synchronized boolean has(Probe.Rule rule) {
        return matched.contains(rule.line());
    }

    synchronized void called(Probe.Rule rule, boolean success) {
        succeeded.put(rule.line(), success || succeeded.getOrDefault(rule.line(), false));
        tell();
    }

    synchronized void tell() {
        if (quiet) {
            return;
        }
        if (matched.isEmpty()) {
            coverage.setForNow(probe.title(), Coverage.Status.NOT_WATCHED, probe.source() + " matched nothing");
            return;
        }
        List<String> doubts = new ArrayList<>();
        lines(line -> !matched.contains(line)).ifPresent(lines -> doubts.add(lines + " matched nothing"));
        lines(line -> !succeeded.getOrDefault(line, true))
                .ifPresent(lines -> doubts.add("by the fails= in " + lines + ", every call failed"));
        coverage.setForNow(
                probe.title(),
                doubts.isEmpty() ? Coverage.Status.WATCHED : Coverage.Status.PARTLY_WATCHED,
                String.join("; ", doubts));
    }

    private Optional<String> lines(IntPredicate which) {
        List<String> lines = probe.rules().stream()
                .filter(rule -> rule.verb() != Probe.Verb.IGNORE && which.test(rule.line()))
                .map(rule -> Integer.toString(rule.line()))
                .toList();
        return lines.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        (lines.size() == 1 ? "line " : "lines ") + String.join(", ", lines) + " of " + probe.source());
    }
}
