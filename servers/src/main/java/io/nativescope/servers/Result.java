package io.nativescope.servers;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the trial of one server showed. The trial fills it in as it goes, so trouble does not lose the earlier phases. */
final class Result {
    static final Duration FINDING_TARGET = Duration.ofSeconds(120);
    static final Duration WARNING_TARGET = Duration.ofSeconds(900);

    /** The times from the start of the leak until its line was shown, if it was. */
    record Leak(Optional<Duration> toFinding, Optional<Duration> toWarning) {
        boolean isFoundInTime() {
            return isWithin(toFinding, FINDING_TARGET);
        }

        boolean isWarnedOfInTime() {
            return isWithin(toWarning, WARNING_TARGET);
        }

        private static boolean isWithin(Optional<Duration> time, Duration target) {
            return time.isPresent() && time.get().compareTo(target) <= 0;
        }
    }

    final String server;

    // Each is empty if its phase did not run.
    Optional<List<String>> attachWarnings = Optional.empty();
    Optional<List<String>> healthyWarnings = Optional.empty();
    Optional<Leak> leak = Optional.empty();

    /** Those of the leak's phase that do not show its line. They may be true, so they miss no target. */
    final List<String> otherWarnings = new ArrayList<>();

    final Map<String, Meter.Usage> usages = new LinkedHashMap<>();
    final List<String> harms = new ArrayList<>();
    long answered;

    /** Why the trial could not be finished. */
    Optional<String> trouble = Optional.empty();

    Result(String server) {
        this.server = server;
    }

    int exitStatus() {
        if (trouble.isPresent()) {
            return Main.TROUBLE;
        }
        boolean holds = attachWarnings.orElse(List.of()).isEmpty()
                && healthyWarnings.orElse(List.of()).isEmpty()
                && leak.map(times -> times.isFoundInTime() && times.isWarnedOfInTime())
                        .orElse(true)
                && harms.isEmpty();
        return holds ? 0 : Main.MISSED;
    }
}
