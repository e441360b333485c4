package io.nativescope.watch;

import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.files.Problem;
import io.nativescope.gate.Gate;
import io.nativescope.terms.Liveness;
import io.nativescope.terms.ReadMe;
import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JVMs that record in one folder. */
public final class Watch implements AutoCloseable {
    public static final int MOST_JVMS = 64;

    /** A dead JVM's findings stay this long, so that its crash is seen and alerted on. */
    private static final long KEPT_MILLIS = TimeUnit.MINUTES.toMillis(15);

    private final File folder;
    private final Thresholds thresholds;
    private final Gate gate;
    private final Consumer<Problem> complaints;
    private final Map<File, Followed> followed = new TreeMap<>();
    /** When each JVM that has long been silent was last known to run. Its time as a dead one counts from there. */
    private final Map<File, Long> lastRunning = new HashMap<>();

    private Set<Problem> told = Set.of();

    public Watch(Path folder, Thresholds thresholds, Gate gate, Consumer<Problem> complaints) {
        this.folder = folder.toFile();
        this.thresholds = thresholds;
        this.gate = gate;
        this.complaints = complaints;
    }

    /** Call it about once a second. */
    public Overview poll() {
        long now = System.currentTimeMillis();
        Map<File, Long> silences = Stream.ofNullable(
                        folder.listFiles(file -> file.getName().endsWith(".jfr") && file.isFile()))
                .flatMap(Stream::of)
                .collect(Collectors.toMap(file -> file, file -> now - Feed.lastWrite(file)));
        silences.keySet().stream()
                .filter(file -> silences.get(file) >= KEPT_MILLIS / 15 && shouldBeRecording(file))
                .forEach(file -> lastRunning.put(file, now));
        lastRunning.values().removeIf(time -> now - time >= KEPT_MILLIS);
        List<File> recent = silences.keySet().stream()
                .filter(file -> silences.get(file) < KEPT_MILLIS || lastRunning.containsKey(file))
                .sorted(Comparator.comparing(silences::get))
                .toList();
        // Those that are followed keep their places, or a crowd would be read again and again.
        List<File> wanted = Stream.concat(
                        recent.stream()
                                .filter(file -> followed.containsKey(file) && silences.get(file) < KEPT_MILLIS / 15),
                        recent.stream())
                .distinct()
                .limit(MOST_JVMS)
                .toList();
        followed.keySet().stream()
                .filter(file -> !wanted.contains(file))
                .toList()
                .forEach(file -> followed.remove(file).close());

        Overview overview = new Overview();
        for (File file : wanted) {
            Followed jvm = followed.computeIfAbsent(file, Followed::new);
            jvm.update(silences.get(file), thresholds, gate)
                    .ifPresent(status -> overview.statuses().put(file.getName(), status));
            overview.blind().put(file.getName(), jvm.blindness(silences.get(file)));
        }
        recent.stream()
                .filter(file -> !followed.containsKey(file) && shouldBeRecording(file))
                .forEach(file -> overview.blind()
                        .put(
                                file.getName(),
                                List.of(new Blindness(
                                        Blindness.Reason.TOO_MANY, "only " + MOST_JVMS + " JVMs are followed"))));
        overview.blind().values().removeIf(List::isEmpty);
        Turns.share(followed.values().stream().map(jvm -> jvm.feed).toList());
        Set<Problem> problems = followed.values().stream()
                .flatMap(Followed::problems)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (recent.size() > MOST_JVMS) {
            problems.add(new Problem(
                    folder.toString(),
                    "more than " + MOST_JVMS + " JVMs have recorded here lately, and only that many are followed"));
        }
        problems.stream().filter(problem -> !told.contains(problem)).forEach(complaints);
        told = problems;
        return overview;
    }

    private static boolean shouldBeRecording(File file) {
        return file.length() == 0 && Liveness.of(Feed.folderOf(file).toPath().resolve(ReadMe.FILE)) == Liveness.RUNNING;
    }

    @Override
    public void close() {
        followed.values().forEach(Followed::close);
    }
}
