package io.nativescope.analysis;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** Says why a rule had nothing to judge, so that its silence is not taken for a pass. */
public record Blindness(String reason, String remedy) {
    public static Optional<Blindness> of(Rule rule, List<Recorded> recordings) {
        if (recordings.isEmpty()) {
            return Optional.of(new Blindness(
                    "This recording was made without the nativescope agent.",
                    "Start the JVM with -javaagent:nativescope-agent.jar, and record again."));
        }
        String subject = subject(rule);
        List<Recorded> watching = recordings.stream()
                .filter(jvm -> subject.isEmpty() || jvm.watches(subject))
                .toList();
        if (watching.isEmpty()) {
            return Optional.of(new Blindness(
                    subject + " was not in use, or could not be watched.",
                    "The recording's Coverage events say what the agent watched, and why not more."));
        }
        boolean needsTime = rule == Rule.HEAP_GROWTH || rule == Rule.UNTRACKED_NATIVE_GROWTH;
        if (needsTime && watching.stream().allMatch(jvm -> jvm.memory().direct().size() < Growth.MIN_POINTS)) {
            return Optional.of(new Blindness(
                    "The recording has too few snapshots to tell growth.",
                    "Record for longer, or set a shorter period."));
        }
        if (needsCheckMode(rule)
                && watching.stream().noneMatch(jvm -> jvm.mode().equals("check"))) {
            return Optional.of(new Blindness(
                    "This fault is looked for only in check mode.",
                    "Record a test with the agent's option mode=check."));
        }
        return Optional.empty();
    }

    private static String subject(Rule rule) {
        return switch (rule) {
            case LONG_CRITICAL_SECTION, PIN_LEAK, PIN_MISMATCH, ARRAY_OVERRUN, JNI_CALL_IN_CRITICAL, GLOBAL_REF_LEAK ->
                "JNI pinning";
            case MPI_REQUEST_LEAK, MPI_REQUEST_STALLED, MPI_BUFFER_COLLECTED, MPI_BUFFER_RACE -> "MPI";
            default -> "";
        };
    }

    private static boolean needsCheckMode(Rule rule) {
        return EnumSet.of(Rule.PIN_MISMATCH, Rule.ARRAY_OVERRUN, Rule.JNI_CALL_IN_CRITICAL, Rule.MPI_BUFFER_RACE)
                .contains(rule);
    }
}
