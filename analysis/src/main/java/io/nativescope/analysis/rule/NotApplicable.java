package io.nativescope.analysis.rule;

import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.terms.Mode;
import java.util.List;
import java.util.Optional;

/** Why a rule had nothing to judge, and what to do about it. */
public record NotApplicable(String reason, String remedy) {
    static Optional<NotApplicable> of(String subject, Rule.Needs needs, List<RecordedJvm> recordings) {
        if (recordings.isEmpty()) {
            return Optional.of(new NotApplicable(
                    "This recording was made without the nativescope agent.",
                    "Start the JVM with -javaagent:nativescope-agent.jar, and record again."));
        }

        List<RecordedJvm> watching = recordings.stream()
                .filter(jvm -> subject.isEmpty() || jvm.watches(subject))
                .toList();
        if (watching.isEmpty()) {
            return Optional.of(new NotApplicable(
                    subject + " was not in use, or could not be watched.",
                    "The recording's Coverage events say what the agent watched, and why not more."));
        }
        if (needs == Rule.Needs.SEVERAL_SNAPSHOTS
                && watching.stream().allMatch(jvm -> jvm.memory().direct().size() < Growth.MIN_POINTS)) {
            return Optional.of(new NotApplicable(
                    "The recording has too few snapshots to tell growth.",
                    "Record for longer, or set a shorter period."));
        }
        if (needs == Rule.Needs.CHECK_MODE
                && watching.stream().noneMatch(jvm -> jvm.mode().equals(Mode.CHECK.toString()))) {
            return Optional.of(new NotApplicable(
                    "This fault is looked for only in check mode.",
                    "Record a test with the agent's option mode=check."));
        }
        return Optional.empty();
    }
}
