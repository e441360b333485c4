package io.nativescope.read;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.files.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import jdk.jfr.EventType;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Streams the events of some recordings. */
public final class EventReader {
    private static final int BETWEEN_LOOKS = 4096;

    private final Recordings recordings;
    private final Analysis analysis;
    private final Progress progress;
    private final Router extra;
    private final long size;
    private long done;

    private EventReader(Recordings recordings, Analysis analysis, Router extra, Progress progress) {

        this.extra = extra;
        this.recordings = recordings;
        this.analysis = analysis;
        this.progress = progress;
        size = recordings.runs().stream().mapToLong(EventReader::size).sum();
    }

    /** Runs the analysis over all that can be read. What cannot be read or judged is added to the problems. */
    public static Report analyse(Recordings recordings, Thresholds thresholds, Progress progress) {
        return analyse(recordings, new Analysis(), thresholds, progress);
    }

    public static Report analyse(Recordings recordings, Analysis analysis, Thresholds thresholds, Progress progress) {
        Map<String, List<Source>> read = feed(recordings, analysis, new Router(), progress);
        recordings.problems().addAll(unjudged(read, source -> source.hasVerdict(thresholds)));
        return analysis.report(thresholds);
    }

    /** The files of which no part passes the test. */
    public static List<Problem> unjudged(Map<String, List<Source>> read, Predicate<Source> test) {
        return read.keySet().stream()
                .filter(name -> read.get(name).stream().noneMatch(test))
                .map(name -> new Problem(name, "it was recorded without the nativescope agent"))
                .toList();
    }

    /** Feeds the analysis, and {@code extra} with the events that it wants. Returns what was read whole, by file name. */
    public static Map<String, List<Source>> feed(
            Recordings recordings, Analysis analysis, Router extra, Progress progress) {
        EventReader events = new EventReader(recordings, analysis, extra, progress);
        Map<String, List<Source>> read = new LinkedHashMap<>();
        try (progress) {
            for (List<Chunk> run : recordings.runs()) {
                events.tryToRead(run)
                        .ifPresent(source -> read.computeIfAbsent(run.get(0).name(), name -> new ArrayList<>())
                                .add(source));
                events.done += size(run);
            }
        }
        recordings.crashes().events().forEach(analysis::addFate);
        analysis.unseenInWindow()
                .forEach(jvm -> recordings
                        .problems()
                        .add(new Problem(jvm.name(), "it took no snapshot in the window; choose a longer one")));
        return read;
    }

    private Optional<Source> tryToRead(List<Chunk> run) {
        try {
            return Optional.of(read(run));
        } catch (NoSuchFileException dropped) {
            // A running JVM drops old chunks as it goes, and each later one stands alone.
        } catch (IOException | RuntimeException | InternalError | OutOfMemoryError | StackOverflowError e) {
            // The JDK's parser trusts the file, so damage can come out as any of these.
            String cause = e instanceof IOException || e instanceof OutOfMemoryError ? " (" + e.getMessage() + ')' : "";
            recordings
                    .problems()
                    .add(new Problem(run.get(0).name(), "it is damaged, and was read only in part" + cause));
        }
        return Optional.empty();
    }

    private Source read(List<Chunk> run) throws IOException {
        Path file = run.get(0).file();
        if (run.stream().allMatch(Chunk::isFinished) && size(run) == Files.size(file)) {
            return parse(file, run);
        }
        Path copy = Files.createTempFile("nativescope", ".jfr");
        try {
            try (FileChannel out = FileChannel.open(copy, StandardOpenOption.WRITE)) {
                for (Chunk chunk : run) {
                    chunk.copyTo(out);
                }
            }
            return parse(copy, run);
        } finally {
            Files.delete(copy);
        }
    }

    private Source parse(Path file, List<Chunk> run) throws IOException {
        FileEvent.Stacks stacks = new FileEvent.Stacks();
        // Events come in long runs of one type.
        EventType type = null;
        boolean wanted = false;
        boolean wantedBesides = false;
        try (RecordingFile recording = new RecordingFile(file);
                Source source = analysis.source()) {
            for (long count = 0; recording.hasMoreEvents(); count++) {
                RecordedEvent event = recording.readEvent();
                if (event.getEventType() != type) {
                    type = event.getEventType();
                    wanted = analysis.wants(type.getName());
                    wantedBesides = extra.types().contains(type.getName());
                }
                if (wanted) {
                    source.accept(new FileEvent(event, stacks));
                }
                if (wantedBesides && analysis.window().contains(new FileEvent(event, stacks))) {
                    extra.accept(new FileEvent(event, stacks));
                }
                if (count % BETWEEN_LOOKS == 0) {
                    // The parser does not give its position, but an event's time shows which chunk it is in.
                    long nanos = event.getEndTime().toEpochMilli() * 1_000_000;
                    progress.show(
                            done
                                    + size(run.stream()
                                            .filter(chunk -> chunk.endNanos() < nanos)
                                            .toList()),
                            size);
                }
            }
            return source;
        }
    }

    private static long size(List<Chunk> run) {
        return run.stream().mapToLong(Chunk::size).sum();
    }
}
