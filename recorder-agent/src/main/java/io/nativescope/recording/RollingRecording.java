package io.nativescope.recording;

import io.nativescope.bridge.NoChunkException;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Messages;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.options.Options;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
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

    private final Options options;
    private final Recording recording;
    private final Repository repository;
    private final Path folder;
    private final File file;
    private final Coverage coverage;
    private final JdkInternals internals;
    private final JvmInformation information;
    private final DiskReserve diskReserve = new DiskReserve();
    private long chunkStart = System.nanoTime();
    private int secondsMissing;
    private boolean saidUnwritable;

    private RollingRecording(
            Options options, Recording recording, Repository repository, Path folder, Coverage coverage) {
        this.options = options;
        this.recording = recording;
        this.repository = repository;
        this.folder = folder;
        this.coverage = coverage;
        file = recording.getDestination().toFile();
        internals = repository.internals();
        information = new JvmInformation(recording, internals);
    }

    /** Makes the recording ready to start, or says why it cannot. Other recordings get our events either way. */
    public static Optional<RollingRecording> prepare(Options options, Repository repository, Coverage coverage) {
        String problem = null;
        for (String out : options.outs()) {
            try {
                return Optional.of(prepare(usable(out), options, repository, coverage));
            } catch (IOException | InvalidPathException | SecurityException e) {
                problem = problem != null ? problem : "cannot write to " + new File(out).getAbsolutePath() + ": " + e;
            }
        }
        Messages.say("not recording: " + problem);
        return Optional.empty();
    }

    private static RollingRecording prepare(Path out, Options options, Repository repository, Coverage coverage)
            throws IOException {
        String name = ThisJvm.uniqueName() + options.nameSuffix();
        Path file = Files.createFile(out.resolve(name + ".jfr"));
        repository.moveUnlessChosen(out.resolve(name));
        Recording recording = new Recording(Settings.of(options));
        recording.setName(NAME);
        recording.setToDisk(true);
        recording.setMaxAge(options.maxAge());
        recording.setMaxSize(options.maxSize());
        recording.setDestination(file);
        recording.setDumpOnExit(true);
        recording.setDuration(options.duration());
        return new RollingRecording(options, recording, repository, out.resolve(name), coverage);
    }

    private static Path usable(String name) throws IOException {
        requireNameable(new File(name).getAbsolutePath());
        Path out = Files.createDirectories(Path.of(name).toAbsolutePath());
        requireNameable(out.toRealPath().toString());
        if (!DiskReserve.existsIn(out.toFile())) {
            throw new IOException("the disk is nearly full");
        }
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

    /** Returns whether it runs. */
    public boolean start() {
        try {
            recording.start();
            CrashLogs.leaveNote(folder, internals);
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
        CrashLogs.watchAborts(folder);
        worker.submit(() -> information.leaveIn(folder));
    }

    /** Call once a second. Ends the chunk when it is old or large: left alone, a quiet JVM would write one for ever. */
    public synchronized void roll() {
        if (recording.getState() != RecordingState.RUNNING) {
            return;
        }
        secondsMissing = isMissing() ? secondsMissing + 1 : 0;
        if (secondsMissing > 0) {
            if (secondsMissing % SECONDS_BEFORE_REMAKING != 0) {
                return;
            }
            remake();
        }
        try {
            boolean safe = diskReserve.extend(repository.currentChunk());
            if (safe && isChunkDue()) {
                endChunk();
                safe = diskReserve.extend(repository.currentChunk());
            }
            if (!safe) {
                stopForLackOfSpace();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JVM is ending, and JFR is about to copy the chunks into the file. */
    public synchronized void finish() {
        if (recording.getState() == RecordingState.RUNNING && isMissing()) {
            remake();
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
                CrashLogs.leaveNote(folder, internals);
                coverage.set("recording", Coverage.Status.DROPPED, "its folder was deleted, with all that came before");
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
        return System.nanoTime() - chunkStart >= options.maxAge().toMillis() * 1e6 / CHUNKS
                || diskReserve.chunkLength() > options.maxSize() / CHUNKS;
    }

    /** If there is no room for the final copy, the chunks get second names, as JFR deletes its repository at exit. */
    private void stopForLackOfSpace() throws IOException {
        Messages.say("the recording has stopped, because its disk is nearly full");
        coverage.set("recording", Coverage.Status.DROPPED, "it stopped early, because its disk was nearly full");
        if (folder.getParent().toFile().getUsableSpace() > options.maxSize() + 2 * DiskReserve.BYTES) {
            recording.stop();
            return;
        }
        recording.setDestination(null);
        recording.stop();
        Files.createDirectories(folder);
        for (File chunk : repository.chunks()) {
            Files.createLink(folder.resolve(chunk.getName()), chunk.toPath());
        }
    }
}
