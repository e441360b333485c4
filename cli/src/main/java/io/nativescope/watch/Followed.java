package io.nativescope.watch;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.gate.Gate;
import io.nativescope.gate.Verdict;
import io.nativescope.read.Crashes;
import io.nativescope.read.Problem;
import io.nativescope.read.Tail;
import java.io.File;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One JVM's recording, from its folder of chunks while it runs to the file that it leaves. */
final class Followed implements AutoCloseable {
    /** An analysis keeps a fixed number of points, so one that spanned weeks would be slow to see a new leak. */
    private static final long GENERATION_MILLIS = TimeUnit.HOURS.toMillis(3);

    /** JFR writes every second. */
    private static final long SILENCE_MILLIS = 15_000;

    /** An analysis, and the time of its first event. */
    private record Generation(Analysis analysis, Source source, long start) {}

    private final File file;
    private final File folder;
    private final Deque<Generation> generations = new ArrayDeque<>();
    private final List<Problem> problems = new ArrayList<>();
    private Tail tail;
    private boolean readsFile;
    private boolean hasNews;
    private boolean hasEnding;
    private boolean hasCrashLog;
    private Status status;

    /** {@code file} is the JVM's {@code .jfr}, which is empty until it ends. */
    Followed(File file) {
        this.file = file;
        folder = folderOf(file);
    }

    private static File folderOf(File file) {
        return new File(file.getPath().replaceFirst("\\.jfr$", ""));
    }

    /** The folder in which JFR keeps the chunks, if there is one. */
    private static Optional<File> chunksOf(File file) {
        return Stream.ofNullable(folderOf(file).listFiles(File::isDirectory))
                .flatMap(Stream::of)
                .max(Comparator.comparing(File::getName));
    }

    /** When the JVM last wrote anything. */
    static long lastWrite(File file) {
        return Stream.concat(
                        Stream.of(file),
                        chunksOf(file).map(File::listFiles).stream().flatMap(Stream::of))
                .mapToLong(File::lastModified)
                .max()
                .orElse(0);
    }

    private synchronized void accept(Event event) {
        boolean endsChunk = event.type().equals(AgentEvents.CHUNK_END);
        if (generations.isEmpty()) {
            begin(event.time());
        }
        generations.forEach(generation -> generation.source().accept(event));
        hasNews |= endsChunk || event.type().equals(AgentEvents.SNAPSHOT);
        // Each chunk stands alone, so a new analysis can begin with any.
        if (endsChunk && event.time() - generations.getLast().start() >= GENERATION_MILLIS) {
            begin(event.time());
        }
    }

    private void begin(long time) {
        Analysis analysis = new Analysis();
        generations.add(new Generation(analysis, analysis.source(), time));
        if (generations.size() > 2) {
            generations.removeFirst();
        }
    }

    /** Follows the JVM's files, and judges it again if there is anything new. Returns nothing until it has recorded. */
    synchronized Optional<Status> update(long silentFor, Thresholds thresholds, Gate gate) {
        follow();
        boolean isAlive = !hasEnding && !readsFile && silentFor < SILENCE_MILLIS;
        if (!hasEnding && !hasCrashLog && silentFor > SILENCE_MILLIS / 5) {
            addCrash();
        }
        if (!generations.isEmpty()
                && (hasNews || status != null && status.isAlive() != isAlive)
                && !(readsFile && !tail.hasEnded())) {
            hasNews = false;
            Analysis analysis = generations.getFirst().analysis();
            Verdict verdict = gate.judge(analysis.report(thresholds), List.of(), List.of());
            analysis.jvms().stream().findFirst().ifPresent(jvm -> {
                hasEnding = !jvm.ending().equals(Ending.UNKNOWN);
                status = Status.of(
                        jvm,
                        isAlive && !hasEnding,
                        verdict.findings().stream().map(Verdict.Judged::finding).toList(),
                        analysis);
            });
        }
        return Optional.ofNullable(status);
    }

    /** The file is read only if its end was not seen in the chunks. */
    private void follow() {
        Optional<File> chunks = chunksOf(file);
        boolean isFinished = chunks.isEmpty() && file.length() > 0;
        try {
            if (tail == null && chunks.isPresent()) {
                tail = new Tail(chunks.get().toPath(), Analysis.eventTypes(), this::accept);
            } else if (isFinished && !readsFile && !hasEnding && !hasNews) {
                close();
                readsFile = true;
                tail = new Tail(file.toPath(), Analysis.eventTypes(), this::accept);
            }
        } catch (IOException e) {
            readsFile = false;
            hasEnding = isFinished;
            problems.add(Problem.of(file, e));
        }
    }

    private void addCrash() {
        Crashes crashes = new Crashes(problems);
        crashes.addFolder(folder.toPath());
        for (Event crash : crashes.events()) {
            if (generations.isEmpty()) {
                begin(crash.time());
            }
            generations.getFirst().analysis().addCrash(crash);
            hasCrashLog = true;
            hasNews = true;
        }
    }

    /** What could not be read. */
    synchronized Stream<Problem> problems() {
        List<Problem> all = new ArrayList<>(problems);
        problems.clear();
        return Stream.concat(all.stream(), Optional.ofNullable(tail).flatMap(Tail::problem).stream());
    }

    @Override
    public void close() {
        if (tail != null) {
            tail.close();
        }
    }
}
