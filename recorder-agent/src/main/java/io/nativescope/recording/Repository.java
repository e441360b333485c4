package io.nativescope.recording;

import io.nativescope.events.ChunkEndEvent;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.weave.EntryHook;
import io.nativescope.weave.Plan;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;

/** JFR's folder of chunks, which is all that a killed JVM leaves. There is one for the whole JVM. */
public final class Repository {
    private static final long PATIENCE_MILLIS = 5000;

    final JdkInternals internals;
    private final Path temporary = Path.of(System.getProperty("java.io.tmpdir"));

    /** Where the agent has put the repository, or null if the user chose its place. */
    private volatile Path home;

    private volatile boolean isAway;

    public Repository(JdkInternals internals) {
        this.internals = internals;
    }

    /** What must be woven into JFR so that it cannot harm the application. */
    public List<Plan> plans(Worker helper, AgentErrors errors) {
        Runnable choosePlace = errors.guard("recording", this::choosePlace);
        EntryHook beforeChunk = new EntryHook(Internal.NEW_CHUNK) {
            @Override
            public void called(long number, Object object, Object name) {
                helper.runAndWait(choosePlace, PATIENCE_MILLIS);
            }
        };
        return List.of(new ChunkGuard(), beforeChunk, new JfrLog(internals));
    }

    /** Whether any recording runs. It takes no lock. */
    static boolean isRecording() {
        return new ChunkEndEvent().isEnabled();
    }

    /**
     * Ends the current chunk, if a new one can be made, and has JFR write its samples of old objects. It takes some tens
     * of milliseconds.
     */
    public void endChunk() {
        if (Internal.ROTATION.isWoven() && isRecording() && currentChunk() != null) {
            FlightRecorder.getFlightRecorder().takeSnapshot().close();
        }
    }

    /** Puts all that has been committed on disk, as JFR does once a second. It needs no new file. */
    void flush() {
        synchronized (recorder()) {
            internals.call(Internal.FLUSH, internals.call(Internal.METADATA, null));
        }
    }

    /** Gives a new recording the chunks of one that has stopped. Its limits and its file then cover those too. */
    void passChunks(Recording from, Recording to) {
        synchronized (recorder()) {
            for (Object chunk : (List<?>) internals.call(Internal.CHUNKS, internals.get(Internal.RECORDING, from))) {
                internals.call(Internal.ADD_CHUNK, internals.get(Internal.RECORDING, to), chunk);
            }
        }
    }

    /** The folder under which JFR makes its chunks. */
    File place() {
        return canBeMoved()
                ? new File(internals.get(Internal.REPOSITORY_BASE, jfrs()).toString())
                : temporary.toFile();
    }

    private boolean canBeMoved() {
        return internals.has(Internal.REPOSITORY)
                && internals.has(Internal.REPOSITORY_BASE)
                && internals.has(Internal.REPOSITORY_FOLDER);
    }

    /** The public way to this, the DiagnosticCommand MBean, would add a quarter of a second to start-up. */
    void moveUnlessChosen(Path folder) throws IOException {
        if (canBeMoved() && internals.get(Internal.REPOSITORY_BASE, jfrs()) == null) {
            Files.createDirectory(folder).toFile().deleteOnExit();
            setPlace(folder);
            home = folder;
        }
    }

    /** Whether chunks go to the temporary folder just now, because their own could not be written. */
    boolean isAway() {
        return isAway;
    }

    /** The chunks, the oldest first. JFR makes the next one's file, empty, before it has finished the last. */
    List<File> chunks() {
        File[] files = new File(System.getProperty("jdk.jfr.repository", "")).listFiles(file -> file.length() > 0);
        return Stream.ofNullable(files)
                .flatMap(Stream::of)
                .sorted(Comparator.comparing(File::getName))
                .toList();
    }

    /** Null if nothing is being recorded to disk. The file may have been deleted. */
    File currentChunk() {
        Object chunk = internals.get(Internal.CURRENT_CHUNK, recorder());
        return chunk == null ? null : new File(chunk.toString());
    }

    /**
     * Without the agent, the application's own recordings would be in the temporary folder. So they go there when the
     * agent's folder cannot be written. The thread that is about to make a chunk holds JFR's locks, and waits for this.
     */
    private void choosePlace() {
        if (home == null) {
            return;
        }
        File current = new File(System.getProperty("jdk.jfr.repository", home.toString()));
        boolean atHome = isWritable(home.toFile()) && (isAway || isWritable(current));
        if (atHome == isAway) {
            isAway = !atHome;
            setPlace(atHome ? home : temporary);
        }
    }

    /** Makes the folder if it is missing. */
    static boolean isWritable(File folder) {
        try {
            return (folder.isDirectory() || folder.mkdirs()) && folder.canWrite();
        } catch (SecurityException denied) {
            return false;
        }
    }

    /** JFR makes a new folder under its base when the one that it has does not exist. */
    private void setPlace(Path base) {
        set(internals.field(Internal.REPOSITORY_BASE), base);
        set(internals.field(Internal.REPOSITORY_FOLDER), base.resolve(ThisJvm.uniqueName()));
    }

    /** Until JDK 24, JFR wraps paths in a type of its own. */
    private void set(Field field, Path path) {
        JdkInternals.reflect(() -> {
            field.set(
                    jfrs(),
                    field.getType() == Path.class
                            ? path
                            : field.getType().getConstructor(Path.class).newInstance(path));
            return null;
        });
    }

    private Object jfrs() {
        return internals.call(Internal.REPOSITORY, null);
    }

    private Object recorder() {
        return internals.get(Internal.RECORDER, FlightRecorder.getFlightRecorder());
    }
}
