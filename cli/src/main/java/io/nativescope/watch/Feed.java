package io.nativescope.watch;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.Event;
import io.nativescope.files.Problem;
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

    private static final Duration LEAST_REST = Duration.ofSeconds(30);
    // A parser keeps the events' descriptions, and all the stacks and names of two chunks.
    private static final long HEAP_FOR_A_PARSER = 3 << 20;
    private static final int HEAP_FOR_A_BYTE = 4;
    private static final long LARGEST_CHUNK = 12 << 20;

    private final File file;
    private final Consumer<Event> events;
    private final List<Problem> problems = new ArrayList<>();
    private Tail tail;
    private File place;
    private long readUpTo;
    /** What {@link #readUpTo} was when the tail last broke. */
    private long brokeAfter = -1;
    /** Where the next tail is to begin, while it waits for its turn. Otherwise null. */
    private Instant nextStart;

    private long lastTurn = System.nanoTime() - LEAST_REST.toNanos();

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

    /** Sees what is to be read next. The file is read only if it is {@code wanted}, as when its end was not seen in the chunks. */
    void follow(boolean isWritten, boolean wanted) {
        readUpTo = tail == null ? readUpTo : Math.max(readUpTo, tail.readUpTo());
        Instant from = Instant.ofEpochMilli(readUpTo);
        Optional<File> chunks = chunksOf(file);
        if (chunks.isEmpty()) {
            if (file.length() > 0 && wanted && !readsFile()) {
                goOn(file, from);
            }
        } else if (!chunks.get().equals(place)) {
            goOn(chunks.get(), from);
        } else if (tail == null
                ? nextStart == null
                : tail.hasEnded() ? exceeds(BETWEEN_TRIES) : isWritten && exceeds(STALLED)) {
            // The parser may only have met a write that was under way. If it fails there again, the chunk is damaged.
            Instant next = brokeAfter == readUpTo ? Tail.startOfNewestChunk(place.toPath()) : from;
            brokeAfter = readUpTo;
            goOn(place, next.isAfter(from) ? next : from);
        }
    }

    private void goOn(File next, Instant from) {
        close();
        place = next;
        nextStart = from;
        lastTurn = System.nanoTime() - LEAST_REST.toNanos();
    }

    private boolean exceeds(Duration idle) {
        return tail.idleTime().compareTo(idle) > 0;
    }

    boolean wantsTurn() {
        return nextStart != null && System.nanoTime() - lastTurn >= LEAST_REST.toNanos();
    }

    /** When its turn began, or ended. */
    long lastTurn() {
        return lastTurn;
    }

    boolean hasTurn() {
        return tail != null && !tail.hasEnded();
    }

    /** About how much heap its turn takes. */
    long heap() {
        long chunks = Stream.ofNullable(readsFile() ? new File[] {file} : place.listFiles())
                .flatMap(Stream::of)
                .sorted(Comparator.comparing(File::getName).reversed())
                .limit(2)
                .mapToLong(File::length)
                .sum();
        return HEAP_FOR_A_PARSER + HEAP_FOR_A_BYTE * Math.min(chunks, 2 * LARGEST_CHUNK);
    }

    void beginTurn() {
        try {
            tail = new Tail(place.toPath(), nextStart, Analysis.eventTypes(), events);
        } catch (IOException e) {
            problems.add(Problem.of(file, e));
        }
        nextStart = null;
        lastTurn = System.nanoTime();
    }

    /** A turn lasts until it has brought something, or there is nothing to bring. */
    boolean canEndTurn() {
        return hasTurn() && !readsFile() && (tail.readUpTo() > 0 || exceeds(STALLED.dividedBy(2)));
    }

    void endTurn() {
        readUpTo = Math.max(readUpTo, tail.readUpTo());
        goOn(place, Instant.ofEpochMilli(readUpTo));
        lastTurn = System.nanoTime();
    }

    boolean readsFile() {
        return file.equals(place);
    }

    /** Whether it is part of the way through the file. */
    boolean isBusy() {
        return readsFile() && (nextStart != null || hasTurn());
    }

    /** Whether the JVM's latest events cannot be read. */
    boolean isBroken() {
        return !readsFile() && (brokeAfter == readUpTo || tail != null && tail.hasEnded());
    }

    /** Whether nothing has come for so long that all must have been read. */
    boolean isDrained() {
        return tail == null ? nextStart == null : exceeds(STALLED.multipliedBy(2));
    }

    /** What could not be read. */
    Stream<Problem> problems() {
        List<Problem> all = new ArrayList<>(problems);
        problems.clear();
        return Stream.concat(all.stream(), Optional.ofNullable(tail).flatMap(Tail::problem).stream());
    }

    @Override
    public void close() {
        nextStart = null;
        if (tail != null) {
            tail.close();
            tail = null;
        }
    }
}
