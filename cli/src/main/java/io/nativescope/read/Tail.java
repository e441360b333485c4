package io.nativescope.read;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.files.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jdk.jfr.consumer.EventStream;

/** Reads one JVM's events on a thread of its own, each once, and waits for more. */
public final class Tail implements AutoCloseable {
    private final EventStream stream;
    private FileEvent.Stacks stacks = new FileEvent.Stacks();
    private volatile Problem problem;
    private volatile boolean hasEnded;
    private long lastSnapshot;
    private volatile long readUpTo;
    private volatile long lastProgress = System.nanoTime();

    /** {@code place} is a finished file, or a folder of chunks that a JVM writes to. Events before {@code from} are skipped. */
    public Tail(Path place, Instant from, Set<String> types, Consumer<Event> events) throws IOException {
        stream = Files.isDirectory(place) ? EventStream.openRepository(place) : EventStream.openFile(place);
        stream.setStartTime(from);
        stream.setOrdered(false);
        stream.setReuse(false);
        types.forEach(type -> stream.onEvent(type, event -> events.accept(new FileEvent(event, stacks))));
        stream.onEvent(
                AgentEvents.SNAPSHOT,
                event -> lastSnapshot =
                        Math.max(lastSnapshot, event.getStartTime().toEpochMilli()));
        stream.onFlush(() -> {
            readUpTo = lastSnapshot;
            stacks = new FileEvent.Stacks();
            lastProgress = System.nanoTime();
        });
        stream.onError(error -> fail(place));
        Thread reader = new Thread(() -> read(place), "tail of " + place.getFileName());
        reader.setDaemon(true);
        reader.start();
    }

    /** Each chunk stands alone, so reading can go on there after damage to an earlier one. */
    public static Instant startOfNewestChunk(Path folder) {
        try (Recordings chunks = Recordings.find(List.of(folder))) {
            return Instant.EPOCH.plusNanos(chunks.runs().stream()
                    .flatMap(List::stream)
                    .mapToLong(Chunk::startNanos)
                    .max()
                    .orElse(0));
        }
    }

    private void read(Path place) {
        try {
            stream.start();
        } catch (RuntimeException | InternalError | StackOverflowError e) {
            // The JDK's parser trusts the file, so damage can come out as any of these.
            fail(place);
        } finally {
            hasEnded = true;
        }
    }

    private void fail(Path place) {
        problem = new Problem(place.toString(), "it is damaged, and was read only in part");
    }

    public boolean hasEnded() {
        return hasEnded;
    }

    /** The time of the last snapshot up to which it has passed on every event, or 0. */
    public long readUpTo() {
        return readUpTo;
    }

    /** For how long it has found nothing new. */
    public Duration idleTime() {
        return Duration.ofNanos(System.nanoTime() - lastProgress);
    }

    public Optional<Problem> problem() {
        return Optional.ofNullable(problem);
    }

    @Override
    public void close() {
        stream.close();
    }
}
