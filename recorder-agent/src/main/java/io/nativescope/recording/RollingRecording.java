package io.nativescope.recording;

import io.nativescope.bridge.Jfr;
import io.nativescope.bridge.NoChunkException;
import io.nativescope.isolation.Messages;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.options.Options;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/** The agent's own recording. It lives in {@code out/NAME/} while the JVM runs, and becomes {@code out/NAME.jfr}. */
public final class RollingRecording {
    static final String NAME = "nativescope";

    /** JFR drops whole chunks, so the limits hold to within one part in this many. */
    private static final int CHUNKS = 6;

    /** Whoever deleted the folder, such as {@code mvn clean}, may fail if it comes back before they have finished. */
    private static final int SECONDS_BEFORE_REMAKING = 3;

    /** More than the last snapshot and the end of a chunk take. */
    private static final long LAST_BYTES = 2 << 20;

    private final Options options;
    private final Repository repository;
    private final Path folder;
    private final File file;
    private final Coverage coverage;

    private final DiskReserve diskReserve = new DiskReserve();
    private final OldRecordings oldRecordings;
    private final long began = System.nanoTime();

    private Recording recording;
    private JvmInformation information;

    /** Whether it is waiting for room on the disk. */
    private boolean paused;

    private long chunkStart = began;
    private int secondsMissing;
    private boolean saidUnwritable;

    private RollingRecording(Options options, Repository repository, Path folder, Path file, Coverage coverage)
            throws IOException {
        this.options = options;
        this.repository = repository;
        this.folder = folder;
        this.file = file.toFile();
        this.coverage = coverage;
        oldRecordings = new OldRecordings(folder.getParent(), options.keep(), System.currentTimeMillis());

        makeRecording(options.duration());
    }

    private void makeRecording(Duration duration) throws IOException {
        Recording made = new Recording(Settings.of(options));
        made.setName(NAME);
        made.setToDisk(true);
        made.setMaxAge(options.maxAge());
        made.setMaxSize(options.maxSize());
        made.setDumpOnExit(true);
        made.setDuration(duration);
        try {
            made.setDestination(file.toPath());
        } catch (IOException e) {
            made.close();
            throw e;
        }
        recording = made;
        CrashLogs.releaseNoteAfter(made, folder);
        information = new JvmInformation(made, repository.internals);
    }

    /** Makes the recording ready to start, or says why it cannot. Other recordings get our events either way. */
    public static Optional<RollingRecording> prepare(Options options, Repository repository, Coverage coverage) {
        String problem = null;
        List<Path> nearlyFull = new ArrayList<>();
        for (String out : options.outs()) {
            try {
                Path place = usable(out);
                if (DiskReserve.existsIn(place.toFile())) {
                    return Optional.of(prepare(place, options, repository, coverage));
                }
                nearlyFull.add(place);
            } catch (IOException | InvalidPathException | SecurityException e) {
                problem = problem != null ? problem : "cannot write to " + new File(out).getAbsolutePath() + ": " + e;
            }
        }
        try {
            if (!nearlyFull.isEmpty()) {
                return Optional.of(prepare(nearlyFull.get(0), options, repository, coverage));
            }
        } catch (IOException | SecurityException e) {
            problem = "cannot write to " + nearlyFull.get(0) + ": " + e;
        }
        Messages.say("not recording: " + problem);
        return Optional.empty();
    }

    private static RollingRecording prepare(Path out, Options options, Repository repository, Coverage coverage)
            throws IOException {
        String name = OldRecordings.signed(ThisJvm.uniqueName(), options.nameSuffix());
        Path file = Files.createFile(out.resolve(name + ".jfr"));
        repository.moveUnlessChosen(out.resolve(name));
        return new RollingRecording(options, repository, out.resolve(name), file, coverage);
    }

    private static Path usable(String name) throws IOException {
        requireNameable(new File(name).getAbsolutePath());
        Path out = Files.createDirectories(Path.of(name).toAbsolutePath());
        requireNameable(out.toRealPath().toString());
        return out;
    }

    /** JFR's native half opens files by their names in modified UTF-8, whatever the locale. */
    private static void requireNameable(String path) throws IOException {
        boolean utf8 = "UTF-8".equals(System.getProperty("sun.jnu.encoding"));
        for (int i = 0; i < path.length(); i++) {
            if (path.charAt(i) > 127 && File.separatorChar == '/' && (!utf8 || Character.isSurrogate(path.charAt(i)))) {
                throw new IOException("JFR cannot open a path with such characters" + (utf8 ? "" : " in this locale"));
            }
        }
    }

    /** Returns whether it runs, or will once the disk has room. */
    public synchronized boolean start() {
        try {
            if (DiskReserve.existsIn(repository.place())) {
                recording.start();
            } else {
                notePause();
            }
            CrashLogs.leaveNote(folder, repository.internals);
            return true;
        } catch (NoChunkException e) {
            Messages.say("not recording: " + e.getMessage());
            recording.close();
            file.delete();
            return false;
        }
    }

    /** Call it once the C library has been loaded, if it can be. What can wait is left to the worker. */
    public void prepareForSuddenDeath(Worker worker) {
        CrashLogs.watchDeaths(folder);
        worker.submit(this::leaveInformation);
    }

    private synchronized void leaveInformation() {
        information.leaveIn(folder);
    }

    /** Call once a second. Ends the chunk when it is old or large: left alone, a quiet JVM would write one for ever. */
    public synchronized void roll() {
        oldRecordings.review();
        try {
            if (paused) {
                resumeIfThereIsRoom();
            }
            if (recording.getState() == RecordingState.RUNNING) {
                keepRolling();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void keepRolling() throws IOException {
        secondsMissing = isMissing() ? secondsMissing + 1 : 0;
        if (secondsMissing > 0) {
            if (secondsMissing % SECONDS_BEFORE_REMAKING != 0) {
                return;
            }
            remake();
        }
        boolean safe = diskReserve.extend(repository.currentChunk());
        if (safe && isChunkDue()) {
            endChunk();
            safe = diskReserve.extend(repository.currentChunk());
        }
        if (!safe) {
            pause();
        }
    }

    /** The JVM is ending, and JFR is about to copy the chunks into the file. */
    public synchronized void finish() {
        try {
            if (paused) {
                resumeIfThereIsRoom();
            }
            if (recording.getState() == RecordingState.RUNNING && isMissing()) {
                remake();
            }
            if (paused) {
                endWhilePaused();
            } else if (recording.getState() == RecordingState.RUNNING && file.exists() && !isRoomForFile()) {
                keepChunks();
                recording.setDumpOnExit(false);
                recording.setDestination(null);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An empty chunk is one that JFR's native half could not open. It keeps events in memory until the next. */
    private boolean isMissing() {
        File chunk = repository.currentChunk();
        return !file.exists() || chunk != null && chunk.length() == 0 || repository.isAway();
    }

    /** Each chunk stands alone, so a new one makes good what was deleted, but for the history. */
    private void remake() {
        boolean hasFile = Repository.isWritable(file.getParentFile());
        try {
            if (hasFile && file.createNewFile()) {
                CrashLogs.leaveNote(folder, repository.internals);
                coverage.set("recording", Status.DROPPED, "its folder was deleted, with all that came before");
            }
        } catch (IOException | SecurityException e) {
            hasFile = false;
        }
        if (!hasFile && !saidUnwritable) {
            saidUnwritable = true;
            Messages.say(
                    "cannot write to " + file.getParent() + " any more; the recording is lost unless that changes");
        }
        File chunk = repository.currentChunk();
        if (chunk != null && chunk.length() == 0 || hasFile && repository.isAway()) {
            endChunk();
        }
    }

    private void endChunk() {
        File before = repository.currentChunk();
        repository.endChunk();
        if (!Objects.equals(before, repository.currentChunk())) {
            chunkStart = System.nanoTime();
        }
    }

    private boolean isChunkDue() {
        return Jfr.lacksChunk()
                || System.nanoTime() - chunkStart >= options.maxAge().toMillis() * 1e6 / CHUNKS
                || diskReserve.chunkLength() > options.maxSize() / CHUNKS;
    }

    /** A recording that has stopped keeps its chunks until it is closed. */
    private void pause() throws IOException {
        notePause();
        recording.setDestination(null);
        try {
            recording.stop();
        } finally {
            paused = recording.getState() != RecordingState.RUNNING;
            if (!paused) {
                recording.setDestination(file.toPath());
            }
        }
        diskReserve.giveBack();
    }

    private void notePause() {
        paused = true;
        Messages.say("the recording waits, because its disk is nearly full");
        coverage.set("recording", Status.DROPPED, "it paused while its disk was nearly full");
    }

    private void resumeIfThereIsRoom() throws IOException {
        Duration left = options.duration() == null ? null : options.duration().minusNanos(System.nanoTime() - began);
        if (left != null && left.isNegative()) {
            endWhilePaused();
        } else if (Repository.isWritable(repository.place())
                && DiskReserve.isAmpleIn(repository.place())
                && Repository.isWritable(file.getParentFile())) {
            Recording earlier = recording;
            makeRecording(left);
            try (earlier) {
                repository.passChunks(earlier, recording);
            }
            try {
                recording.start();
            } catch (NoChunkException noDescriptors) {
                return;
            }
            paused = false;
            chunkStart = System.nanoTime();
            CrashLogs.leaveNote(folder, repository.internals);
            leaveInformation();
            Messages.say("the recording goes on, since its disk has room again");
        }
    }

    private void endWhilePaused() throws IOException {
        paused = false;
        try (Recording ending = recording) {
            if (ending.getState() == RecordingState.STOPPED && isRoomForFile()) {
                ending.dump(file.toPath());
            } else {
                keepChunks();
            }
        }
    }

    private boolean isRoomForFile() {
        return file.getParentFile().getUsableSpace() > recording.getSize() + diskReserve.chunkLength() + LAST_BYTES;
    }

    /** Gives the chunks second names, since JFR deletes its repository at exit. */
    private void keepChunks() throws IOException {
        Files.createDirectories(folder);
        for (File chunk : repository.chunks()) {
            Files.createLink(folder.resolve(chunk.getName()), chunk.toPath());
        }
    }
}
