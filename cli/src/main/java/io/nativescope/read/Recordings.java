package io.nativescope.read;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.text.Words;
import io.nativescope.files.Problem;
import io.nativescope.terms.ReadMe;
import io.nativescope.terms.SmallChunk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The chunks in some files and folders, each once. The files are only ever read. */
public final class Recordings implements AutoCloseable {
    private static final Pattern JFR_CHUNK = Pattern.compile("\\d{4}(_\\d\\d){5}(_\\d+)?\\.jfr");
    private static final int MOST_IN_A_LAST_CHUNK = 1 << 20;
    private static final String NOTHING_YET = "the JVM had not yet written any events";

    private static final class CutOff extends IOException {
        private static final long serialVersionUID = 1;

        CutOff(String message) {
            super(message);
        }
    }

    private final Map<Chunk.Id, Chunk> chunks = new LinkedHashMap<>();
    private final List<Problem> problems = new ArrayList<>();
    private final List<Problem> unflushed = new ArrayList<>();

    private final Set<Path> lastChunks = new LinkedHashSet<>();
    private final Archives archives = new Archives(problems);
    private final Crashes crashes = new Crashes(problems);

    private Recordings() {}

    public static boolean isNamedAsOne(Path file) {
        return isNamedAsOne(file.toString());
    }

    static boolean isNamedAsOne(String name) {
        return Stream.of(".jfr", ".jfr.gz", ".jfr.zip").anyMatch(name.toLowerCase(Locale.ROOT)::endsWith);
    }

    public static Recordings find(List<Path> paths) {
        return find(paths, crashes -> {});
    }

    /** {@code more} may add what else is known of crashes. */
    public static Recordings find(List<Path> paths, Consumer<Crashes> more) {
        Recordings found = new Recordings();
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                found.addFolder(path);
            } else if (isNamedAsOne(path) || !found.crashes.addLog(path, true)) {
                found.addFile(path, false);
            }
        }
        more.accept(found.crashes);
        if (found.isEmpty()) {
            found.problems.addAll(found.unflushed);
            found.unflushed.clear();
        }
        return found;
    }

    public Crashes crashes() {
        return crashes;
    }

    public boolean isEmpty() {
        return chunks.isEmpty() && crashes.isEmpty();
    }

    /** From the start of the first chunk to the end of the last, if there is one. */
    public Optional<Window> span() {
        return chunks.values().stream()
                .map(chunk -> new Window(chunk.startNanos() / 1_000_000, chunk.endNanos() / 1_000_000))
                .reduce((one, other) -> new Window(Math.min(one.from(), other.from()), Math.max(one.to(), other.to())));
    }

    /** What could not be read. It grows as the chunks are read. */
    public List<Problem> problems() {
        return problems;
    }

    /** Chunks of JVMs that had written nothing yet. They take nothing away from the others. */
    public List<Problem> unflushed() {
        return unflushed;
    }

    /** Writes all the chunks into one file, the oldest first, and then what dead JVMs could not add. Returns the number of chunks. */
    public int writeTo(FileChannel out) throws IOException {
        for (Chunk chunk : chunks.values().stream()
                .sorted(Comparator.comparing(Chunk::startNanos))
                .toList()) {
            chunk.copyTo(out);
        }
        for (Path last : lastChunks) {
            SmallChunk.append(Files.readAllBytes(last), out);
        }
        for (PlainEvent fate : crashes.events()) {
            // That a JVM runs will not stay true.
            if (!fate.fields().containsValue(Ending.RUNNING.id()) || fate.type().equals(AgentEvents.CRASH)) {
                String label = fate.type().substring(AgentEvents.PREFIX.length());
                SmallChunk.append(SmallChunk.of(fate.type(), label, new TreeMap<>(fate.fields())), out);
            }
        }
        return chunks.size();
    }

    @Override
    public void close() {
        archives.close();
    }

    /** Groups the chunks so that each group can be parsed in one go. */
    List<List<Chunk>> runs() {
        List<List<Chunk>> runs = new ArrayList<>();
        Chunk previous = null;
        for (Chunk chunk : chunks.values()) {
            if (previous == null || !chunk.follows(previous)) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(chunk);
            previous = chunk;
        }
        return runs;
    }

    private void addFolder(Path folder) {
        List<Path> files = new ArrayList<>();
        int problemsBefore = problems.size();
        try {
            collect(folder, files);
        } catch (IOException e) {
            problems.add(Problem.of(folder, e));
            return;
        }
        files.stream().filter(Crashes::isNamedAsLog).sorted().forEach(file -> crashes.addLog(file, false));
        files.stream().filter(file -> file.endsWith(ReadMe.FILE)).sorted().forEach(note -> {
            crashes.addFolder(note.getParent());
            Optional.of(note.resolveSibling(ReadMe.LAST_CHUNK))
                    .filter(last -> last.toFile().length() > Chunk.HEADER_BYTES
                            && last.toFile().length() < MOST_IN_A_LAST_CHUNK)
                    .ifPresent(lastChunks::add);
        });
        files.removeIf(file -> !isNamedAsOne(file));
        if (files.isEmpty() && problems.size() == problemsBefore && crashes.isEmpty()) {
            problems.add(new Problem(folder.toString(), "there is no .jfr file in this folder"));
        }
        files.stream().sorted().forEach(file -> addFile(file, true));
    }

    private void collect(Path folder, List<Path> files) throws IOException {
        Set<Path> visited = new HashSet<>();
        Files.walkFileTree(
                folder, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                        try {
                            // Folders that link to each other have more paths between them than can be walked.
                            return visited.add(inner.toRealPath())
                                    ? FileVisitResult.CONTINUE
                                    : FileVisitResult.SKIP_SUBTREE;
                        } catch (IOException e) {
                            visitFileFailed(inner, e);
                            return FileVisitResult.SKIP_SUBTREE;
                        }
                    }

                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                        if (attributes.isSymbolicLink()) {
                            // Only a link that cannot be followed shows as one. It may have led to a folder of
                            // recordings.
                            if (isNamedAsOne(file)
                                    || !file.getFileName().toString().contains(".")) {
                                problems.add(new Problem(file.toString(), "it is a link to nothing"));
                            }
                        } else if (isNamedAsOne(file) || Crashes.isNamedAsLog(file) || file.endsWith(ReadMe.FILE)) {
                            files.add(file);
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException e) {
                        if (e instanceof AccessDeniedException) {
                            problems.add(Problem.of(file, e));
                        }
                        return FileVisitResult.CONTINUE;
                    }
                });
    }

    private void addFile(Path file, boolean searchedFor) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            problems.add(new Problem(file.toString(), "it is not a regular file"));
            return;
        }
        Path repository = Path.of(file.toString().replaceFirst("\\.jfr$", ""));
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() > 0) {
                crashes.addLateAbort(repository);
                if (!archives.unpack(file, channel, this::addUnpacked)) {
                    addChunks(file, file.toString(), channel);
                }
            } else if (searchedFor
                    && JFR_CHUNK.matcher(file.getFileName().toString()).matches()) {
                // JFR makes a chunk's file a moment before it writes to it.
                unflushed.add(new Problem(file.toString(), NOTHING_YET));
            } else if (!Files.isDirectory(repository)) {
                problems.add(new Problem(file.toString(), "the file is empty"));
            } else if (!searchedFor) {
                // The agent's file stays empty until the JVM exits. Until then the data is in the folder beside it.
                addFolder(repository);
            }
        } catch (IOException e) {
            if (e instanceof CutOff && Files.isDirectory(repository)) {
                // The JVM has not finished its final copy, so the chunks are all still there.
                addFolder(repository);
            } else if (!(searchedFor && e instanceof NoSuchFileException)) {
                // A running JVM drops old chunks as it goes.
                problems.add(Problem.of(file, e));
            }
        }
    }

    private void addUnpacked(Path file, String name) {
        try (FileChannel channel = FileChannel.open(file)) {
            addChunks(file, name, channel);
        } catch (IOException e) {
            problems.add(Problem.of(name, e));
        }
    }

    private void addChunks(Path file, String name, FileChannel channel) throws IOException {
        for (long offset = 0; offset < channel.size(); ) {
            Chunk chunk = header(file, name, channel, offset);
            if (chunk.size() == Chunk.HEADER_BYTES && !chunk.isFinished()) {
                if (!follows(chunk)) {
                    unflushed.add(new Problem(name, NOTHING_YET));
                }
                offset = nextChunk(channel, chunk);
                continue;
            }
            if (offset + chunk.size() > channel.size()) {
                Optional<Chunk> part = chunk.lastFlush(channel);
                part.ifPresent(this::add);
                throw new CutOff("it is cut off: the chunk at byte " + Words.number(offset) + " lacks "
                        + Words.count(offset + chunk.size() - channel.size(), "byte")
                        + part.map(read -> ", and only its first "
                                        + Words.duration(Duration.ofNanos(read.endNanos() - read.startNanos()))
                                        + " can be read")
                                .orElse(" and cannot be read"));
            }
            if (!chunk.isSound()) {
                throw new IOException("the header of the chunk at byte " + Words.number(offset) + " is damaged");
            }
            add(chunk);
            offset = chunk.isFinished() ? offset + chunk.size() : nextChunk(channel, chunk);
        }
    }

    /** An unfinished chunk may be followed by events that it does not yet count and, in a joined file, by other chunks. */
    private static long nextChunk(FileChannel channel, Chunk unfinished) throws IOException {
        return unfinished.startOfNext(channel).orElse(Long.MAX_VALUE);
    }

    private void add(Chunk chunk) {
        chunks.merge(chunk.id(), chunk, (one, other) -> other.size() > one.size() ? other : one);
    }

    /** Whether an earlier chunk from the same repository is known. */
    private boolean follows(Chunk chunk) {
        return chunks.values().stream()
                .anyMatch(other ->
                        Objects.equals(other.file().getParent(), chunk.file().getParent()));
    }

    private static Chunk header(Path file, String name, FileChannel channel, long offset) throws IOException {
        for (int tries = 0; ; tries++) {
            ByteBuffer header = ByteBuffer.allocate(Chunk.HEADER_BYTES);
            channel.read(header, offset);
            if (header.getInt(0) != Chunk.MAGIC) {
                throw new IOException(
                        offset == 0
                                ? "it is not a flight recording"
                                : "what follows byte " + Words.number(offset) + " is not a flight recording");
            }
            if (header.hasRemaining()) {
                throw new IOException("it is cut off in the header at byte " + Words.number(offset));
            }
            Chunk chunk = new Chunk(file, name, offset, header);
            if (!chunk.isBeingUpdated() || tries == 20) {
                return chunk;
            }
            LockSupport.parkNanos(1_000_000);
        }
    }
}
