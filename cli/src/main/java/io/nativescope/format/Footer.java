package io.nativescope.format;

import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.jvm.RecordedJvm.Watched;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.analysis.text.Times;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.files.Problem;
import io.nativescope.gate.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The foot of every report: what was recorded and watched, so that "nothing was found" can be told from "nothing was watched". */
public final class Footer {

    private static final int LISTED_JVMS = 4;
    private static final long NOTABLE_PINNING_NANOS = 100_000_000;

    private Footer() {}

    static List<String> lines(Verdict verdict) {
        return Stream.concat(notes(verdict).stream(), errors(verdict.problems()).stream())
                .toList();
    }

    static List<String> errors(List<Problem> problems) {
        return problems.stream().map(problem -> "Not read: " + problem + '.').toList();
    }

    static List<String> notes(Verdict verdict) {
        List<RecordedJvm> jvms = verdict.recordings();
        List<String> lines = new ArrayList<>();
        verdict.fixed().forEach(fixed -> lines.add("Fixed: " + fixed + '.'));
        verdict.unwatched()
                .forEach(subject ->
                        lines.add("Not checked: " + subject + " was watched for the baseline, and not now."));
        verdict.unusedSuppressions().forEach(unused -> lines.add("Unused suppression: " + unused));
        window(verdict.window()).ifPresent(lines::add);
        lines.addAll(recorded(jvms));
        long tests = jvms.stream().mapToLong(RecordedJvm::tests).sum();
        if (tests > 0) {
            lines.add("Tests: " + Words.number(tests) + " ran"
                    + jvms.stream()
                            .map(RecordedJvm::module)
                            .filter(module -> !module.isEmpty())
                            .distinct()
                            .sorted()
                            .reduce((some, next) -> some + ", " + next)
                            .map(modules -> ", in " + modules)
                            .orElse("")
                    + '.');
        }
        lines.add("Watched: " + watched(jvms) + '.');
        opened(jvms)
                .ifPresent(counts -> lines.add(
                        (verdict.window().hasStart() ? "Opened, before the window too: " : "Opened: ") + counts + '.'));
        pinning(jvms).ifPresent(lines::add);
        jvms.stream()
                .flatMap(jvm -> jvm.watched().stream())
                .filter(watched -> !watched.isWhole() && !watched.lacksProbe())
                .filter(watched -> !matchedElsewhere(watched, jvms))
                .map(watched -> label(watched) + ": " + watched.subject() + ": " + watched.detail() + '.')
                .distinct()
                .forEach(lines::add);
        lines.addAll(withoutProbe(jvms));
        if (!verdict.window().hasStart() && jvms.stream().anyMatch(Footer::isTooYoung)) {
            lines.add("Too early to tell growth: that takes " + Growth.MIN_POINTS
                    + " snapshots, or a minute at the default period.");
        }
        if (jvms.stream().anyMatch(jvm -> BuildTools.isOne(jvm.program()))) {
            lines.add("In a build tool's own JVM, only what tests and exec:java do is judged.");
        }
        if (jvms.stream().anyMatch(RecordedJvm::attached)) {
            lines.add("Attached late: nothing that was opened or posted before the attach can be seen.");
        }
        if (jvms.stream().anyMatch(jvm -> !jvm.privateEvents().isEmpty())) {
            lines.add("Take care before sharing: another recording brought in environment variables, properties,"
                    + " command lines, agents' options or exceptions' messages.");
        }
        verdict.notes().forEach(note -> lines.add("Skipped: " + note + '.'));

        return lines;
    }

    /** A program that has run to its end is judged by what it left. */
    private static boolean isTooYoung(RecordedJvm jvm) {
        return !jvm.ending().wasRecorded() && jvm.memory().direct().size() < Growth.MIN_POINTS;
    }

    /** What the figures of a profile are of. */
    static List<String> scope(List<RecordedJvm> jvms, Window window) {
        Stream<String> sum = Stream.of("The figures are sums over " + Words.count(jvms.size(), "JVM") + '.')
                .filter(line -> jvms.size() > 1);
        return Stream.of(sum, window(window).stream(), recorded(jvms).stream())
                .flatMap(some -> some)
                .toList();
    }

    private static Optional<String> window(Window window) {
        return window.equals(Window.ALL)
                ? Optional.empty()
                : Optional.of("Window: " + words(window) + '.'
                        + (window.hasStart() ? " What did not change in it is left out." : ""));
    }

    /** As in "up to 2027-03-05 14:00:00 UTC". */
    public static String words(Window window) {
        return window.hasStart() && window.hasEnd()
                ? Times.between(window.from(), window.to())
                : window.hasStart() ? "from " + Times.whole(window.from()) : "up to " + Times.whole(window.to());
    }

    /** Earlier agents gave a failed subject the status not-watched. Both read alike, and {@link #errors} tells of the failure. */
    private static String label(Watched watched) {
        return watched.failed() ? "Not watched" : capitalised(watched.status().replace('-', ' '));
    }

    private static List<String> withoutProbe(List<RecordedJvm> jvms) {
        return jvms.stream()
                .filter(jvm -> !BuildTools.isOne(jvm.program()) || jvms.size() == 1)
                .flatMap(jvm -> jvm.watched().stream())
                .filter(Watched::lacksProbe)
                .collect(Collectors.groupingBy(
                        Watched::detail,
                        TreeMap::new,
                        Collectors.mapping(Watched::subject, Collectors.toCollection(TreeSet::new))))
                .entrySet()
                .stream()
                .map(alike -> "No probe: " + String.join(", ", alike.getValue()) + ": " + alike.getKey() + '.')
                .toList();
    }

    /** A probe need not match in every JVM of a build. */
    private static boolean matchedElsewhere(Watched probe, List<RecordedJvm> jvms) {
        return probe.unmatched()
                && jvms.stream()
                        .flatMap(jvm -> jvm.watched().stream())
                        .filter(other -> other.subject().equals(probe.subject()))
                        .anyMatch(other -> probe.isSeen() ? other.isWhole() : other.isSeen());
    }

    private static List<String> recorded(List<RecordedJvm> jvms) {
        if (jvms.size() <= LISTED_JVMS) {
            return jvms.stream()
                    .map(jvm -> "Recorded: " + jvm.identity().titleWithLabels()
                            + (jvm.rank() < 0 ? "" : ", rank " + jvm.rank())
                            + " (pid " + jvm.identity().pid() + " on "
                            + jvm.identity().host() + ", " + setting(jvm) + ") for "
                            + Words.duration(Duration.between(jvm.start(), jvm.end())) + ", "
                            + Times.between(jvm.start(), jvm.end()) + "; it "
                            + jvm.ending().words() + '.')
                    .toList();
        }
        Map<String, List<RecordedJvm>> alike = jvms.stream()
                .collect(Collectors.groupingBy(
                        jvm -> (jvm.identity().deployment().isEmpty()
                                        ? ""
                                        : "of " + jvm.identity().deployment() + ' ') + '(' + setting(jvm) + "); each "
                                + jvm.ending().words(),
                        TreeMap::new,
                        Collectors.toList()));
        List<String> lines = new ArrayList<>();
        alike.forEach((words, group) -> {
            SortedSet<Integer> ranks = group.stream()
                    .map(RecordedJvm::rank)
                    .filter(rank -> rank >= 0)
                    .collect(Collectors.toCollection(TreeSet::new));
            lines.add("Recorded: " + Words.count(group.size(), "JVM")
                    + (ranks.isEmpty() ? "" : ", " + Words.ranks(ranks)) + ' ' + words + '.');
        });
        return lines;
    }

    /** Many short sections add up, though none is a finding. */
    private static Optional<String> pinning(List<RecordedJvm> jvms) {
        List<RecordedJvm.Pinned> all =
                jvms.stream().flatMap(jvm -> jvm.pinned().stream()).toList();
        long nanos = all.stream().mapToLong(RecordedJvm.Pinned::totalNanos).sum();
        return all.stream()
                .max(Comparator.comparing(RecordedJvm.Pinned::totalNanos))
                .filter(most -> nanos >= NOTABLE_PINNING_NANOS)
                .map(most -> "Critical sections: "
                        + Words.number(all.stream()
                                .mapToLong(RecordedJvm.Pinned::count)
                                .sum())
                        + ", held for " + Words.duration(Duration.ofNanos(nanos)) + " in all, most of it by "
                        + most.symbol() + '.');
    }

    private static String setting(RecordedJvm jvm) {
        return "Java " + jvm.javaVersion() + (jvm.collector().isEmpty() ? "" : ", " + jvm.collector()) + ", "
                + jvm.mode() + " mode";
    }

    private static String watched(List<RecordedJvm> jvms) {
        String subjects = jvms.stream()
                .flatMap(jvm -> jvm.watched().stream())
                .filter(Watched::isSeen)
                .map(Watched::subject)
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        return subjects.isEmpty()
                ? jvms.isEmpty()
                        ? "only what the JDK itself wrote, as there is no recording from the agent"
                        : jvms.stream().allMatch(jvm -> jvm.memory().direct().isEmpty())
                                ? "not known, as the recording has no snapshot"
                                : "nothing, as no library that has a probe was loaded"
                : subjects;
    }

    private static Optional<String> opened(List<RecordedJvm> jvms) {
        Map<String, Long> byKind = jvms.stream()
                .flatMap(jvm -> jvm.totals().stream())
                .filter(total -> !total.traits().family().isTakenByNativeCode()
                        && !total.traits().family().comesInCrowds())
                .collect(Collectors.groupingBy(
                        RecordedJvm.Total::kind, TreeMap::new, Collectors.summingLong(RecordedJvm.Total::opened)));
        return byKind.entrySet().stream()
                .map(kind -> Words.number(kind.getValue()) + ' ' + kind.getKey())
                .reduce((some, next) -> some + ", " + next);
    }

    private static String capitalised(String words) {
        return words.isEmpty() ? words : Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }
}
