package io.nativescope.watch;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.read.Problem;
import io.nativescope.read.Tail;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Keeps one JVM's events coming: from its folder of chunks while it runs, past any damage, and from the file that it leaves. */
final class Feed implements AutoCloseable {
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(5);
    /** The JDK's parser waits for ever at some damage. */
    private static final Duration STALLED = Duration.ofSeconds(30);

    private final File file;
    private final Consumer<Event> events;
    private final List<Problem> problems = new ArrayList<>();
    private Tail tail;
    private File place;
    private volatile long lastSnapshot;
    /** What {@link #lastSnapshot} was when the tail last broke. */
    private long brokeAfter = -1;

    /** {@code file} is the JVM's {@code .jfr}, which is empty until it ends. */
    Feed(File file, Consumer<Event> events) {
        this.file = file;
        this.events = events;
    }

    static File folderOf(File file) {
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

    /** The file is read only if it is {@code wanted}, as when its end was not seen in the chunks. */
    void follow(boolean isWritten, boolean wanted) {
        Optional<File> chunks = chunksOf(file);
        if (chunks.isEmpty()) {
            if (file.length() > 0 && wanted && !readsFile()) {
                open(file, Instant.EPOCH);
            }
        } else if (tail == null || !chunks.get().equals(place)) {
            open(chunks.get(), Instant.EPOCH);
        } else if (tail.hasEnded() ? exceeds(BETWEEN_TRIES) : isWritten && exceeds(STALLED)) {
            // The parser may only have met a write that was under way. If it fails there again, the chunk is damaged.
            Instant from = Instant.ofEpochMilli(lastSnapshot);
            Instant next = brokeAfter == lastSnapshot ? Tail.startOfNewestChunk(place.toPath()) : from;
            brokeAfter = lastSnapshot;
            open(place, next.isAfter(from) ? next : from);
        }
    }

    private boolean exceeds(Duration idle) {
        return tail.idleTime().compareTo(idle) > 0;
    }

    private void open(File next, Instant from) {
        close();
        place = next;
        try {
            tail = new Tail(next.toPath(), from, Analysis.eventTypes(), event -> {
                if (event.type().equals(AgentEvents.SNAPSHOT)) {
                    lastSnapshot = Math.max(lastSnapshot, event.time());
                }
                events.accept(event);
            });
        } catch (IOException e) {
            problems.add(Problem.of(file, e));
        }
    }

    boolean readsFile() {
        return file.equals(place);
    }

    /** Whether it is part of the way through the file. */
    boolean isBusy() {
        return readsFile() && tail != null && !tail.hasEnded();
    }

    /** Whether the JVM's latest events cannot be read. */
    boolean isBroken() {
        return !readsFile() && (brokeAfter == lastSnapshot || tail != null && tail.hasEnded());
    }

    /** Whether nothing has come for so long that all must have been read. */
    boolean isDrained() {
        return tail == null || exceeds(STALLED.multipliedBy(2));
    }

    /** What could not be read. */
    Stream<Problem> problems() {
        List<Problem> all = new ArrayList<>(problems);
        problems.clear();
        return Stream.concat(all.stream(), Optional.ofNullable(tail).flatMap(Tail::problem).stream());
    }

    @Override
    public void close() {
        if (tail != null) {
            tail.close();
            tail = null;
        }
    }
}
