package io.nativescope.binding;

import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.probe.Probe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What a probe's lines have matched. It reports those that do nothing: a user's at once, and a built-in one's when that is certain. */
final class Matches {
    private final Probe probe;
    private final Coverage coverage;
    private final boolean quiet;
    private final Set<Integer> matched = new HashSet<>();
    private final Set<Integer> missed = new HashSet<>();
    /** For each line with {@code fails=} that has seen a call, whether any has succeeded. */
    private final Map<Integer, Boolean> succeeded = new HashMap<>();

    Matches(Probe probe, Coverage coverage, boolean quiet) {
        this.probe = probe;
        this.coverage = coverage;
        this.quiet = quiet;
    }

    synchronized void add(Probe.Statement statement) {
        matched.add(statement.line());
    }

    synchronized boolean has(Probe.Statement statement) {
        return matched.contains(statement.line());
    }

    /** Whether a built-in line must still match, in classes that it names one by one. */
    synchronized boolean awaits(Probe.Statement statement) {
        return quiet
                && statement.mustMatch()
                && statement.verb() != Probe.Verb.REQUIRES
                && !has(statement)
                && !missed.contains(statement.line())
                && statement.classes().stream().noneMatch(name -> name.endsWith("*") || name.endsWith("+"));
    }

    /** The loaded release has nothing for this line. */
    synchronized void miss(Probe.Statement statement) {
        missed.add(statement.line());
        coverage.set(
                probe.title(),
                Status.PARTLY_WATCHED,
                lines(each -> missed.contains(each.line())).orElseThrow() + " matched nothing in this release");
    }

    synchronized void called(Probe.Statement statement, boolean success) {
        succeeded.put(statement.line(), success || succeeded.getOrDefault(statement.line(), false));
        report();
    }

    synchronized void report() {
        if (quiet) {
            return;
        }
        if (matched.isEmpty() && !probe.statements().isEmpty()) {
            coverage.setForNow(
                    probe.title(), new Coverage.Entry(Status.NOT_WATCHED, probe.source() + " matched nothing", true));
            return;
        }
        List<String> doubts = new ArrayList<>();
        lines(each -> each.mustMatch() && !has(each)).ifPresent(lines -> doubts.add(lines + " matched nothing"));
        lines(each -> !succeeded.getOrDefault(each.line(), true))
                .ifPresent(lines -> doubts.add("every call counted as failed, by the fails= in " + lines));
        coverage.setForNow(
                probe.title(),
                new Coverage.Entry(
                        doubts.isEmpty() ? Status.WATCHED : Status.PARTLY_WATCHED,
                        String.join("; ", doubts),
                        !doubts.isEmpty() && !succeeded.containsValue(false)));
    }

    private Optional<String> lines(Predicate<Probe.Statement> which) {
        List<String> lines = probe.statements().stream()
                .filter(which)
                .map(statement -> Integer.toString(statement.line()))
                .toList();
        return lines.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        (lines.size() == 1 ? "line " : "lines ") + String.join(", ", lines) + " of " + probe.source());
    }
}
