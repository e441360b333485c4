package io.nativescope.servers;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code nativescope watch} has printed about one JVM. */
final class Watch {
    /** A finding that appeared or ended. */
    record Change(Instant time, boolean appeared, boolean isWarning, String text) {}

    private static final Pattern CHANGE =
            Pattern.compile("\\S+ (appeared|ended) ((warning|info) .*)", Pattern.CASE_INSENSITIVE);

    private final String jvm;
    private final Path recordings;
    private final List<Change> changes = new CopyOnWriteArrayList<>();
    private final List<String> otherLines = new CopyOnWriteArrayList<>();

    Watch(String jvm, Path recordings) {
        this.jvm = jvm;
        this.recordings = recordings;
    }

    String jvm() {
        return jvm;
    }

    Path recordings() {
        return recordings;
    }

    void read(Instant time, String line) {
        Matcher change = CHANGE.matcher(line);
        if (change.matches()) {
            changes.add(new Change(
                    time,
                    change.group(1).equals("appeared"),
                    change.group(3).equalsIgnoreCase("warning"),
                    change.group(2)));
        } else {
            otherLines.add(line);
        }
    }

    /** Every warning that has appeared, even if it has ended since. */
    List<Change> warnings() {
        return changes.stream()
                .filter(change -> change.appeared() && change.isWarning())
                .toList();
    }

    /** The time from {@code start} until a finding showed the line. One that showed it already is about something else. */
    Optional<Duration> timeToFinding(String line, Instant start) {
        return timeTo(change -> change.text().contains(line), start);
    }

    Optional<Duration> timeToWarning(String line, Instant start) {
        return timeTo(change -> change.isWarning() && change.text().contains(line), start);
    }

    private Optional<Duration> timeTo(Predicate<Change> wanted, Instant start) {
        return changes.stream()
                .filter(wanted)
                .filter(change -> change.appeared() && !change.time().isBefore(start))
                .findFirst()
                .map(change -> Duration.between(start, change.time()));
    }

    /** Complaints, or findings in a form that is not known here. Either way a warning may have been missed. */
    List<String> otherLines() {
        return List.copyOf(otherLines);
    }
}
