package io.nativescope.recording;

import io.nativescope.events.ChunkEndEvent;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Messages;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.probe.Operand;
import io.nativescope.weave.EntryHook;
import io.nativescope.weave.Plan;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;

/** JFR's folder of chunks, which is all that a killed JVM leaves. There is one for the whole JVM. */
public final class Repository {
    static final String JFR_REPOSITORY = "jdk.jfr.internal.Repository";
    static final String JFR_RECORDER = "jdk.jfr.internal.PlatformRecorder";

    private static final long PATIENCE_MILLIS = 5000;

    private final JdkInternals internals;
    private final ChunkGuard guard = new ChunkGuard();
    private final Path temporary = Path.of(System.getProperty("java.io.tmpdir"));

    /** Where the agent has put the repository, or null if the user chose its place. */
    private volatile Path home;

    private volatile boolean isAway;

    public Repository(JdkInternals internals) {
        this.internals = internals;
    }

    /** What must be woven into JFR so that it cannot harm the application. */
    public List<Plan> plans(Worker helper, AgentErrors errors) throws ReflectiveOperationException {
        Runnable choosePlace = errors.guard("recording", this::choosePlace);
        EntryHook beforeChunk = new EntryHook(JFR_REPOSITORY, "newChunk", Operand.NOTHING, errors) {
            @Override
            public void called(long number, Object object, Object name) {
                helper.runAndWait(choosePlace, PATIENCE_MILLIS);
            }
        };
        return List.of(guard, beforeChunk, new JfrLog(errors), new OwnErrors(errors));
    }

    JdkInternals internals() {
        return internals;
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
        if (guard.isInPlace() && isRecording() && currentChunk() != null) {
            FlightRecorder.getFlightRecorder().takeSnapshot().close();
        }
    }

    /** Puts all that has been committed on disk, as JFR does once a second. It needs no new file. */
    void flush() {
        try {
            String metadata = "jdk.jfr.internal.MetadataRepository";
            synchronized (recorder()) {
                internals
                        .method(metadata, "flush")
                        .invoke(internals.method(metadata, "getInstance").invoke(null));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Gives a new recording the chunks of one that has stopped. Its limits and its file then cover those too. */
    void passChunks(Recording from, Recording to) {
        try {
            String type = "jdk.jfr.internal.PlatformRecording";
            Field internal = internals.field("jdk.jfr.Recording", "internal");
            Method add = internals.method(type, "add", internals.open("jdk.jfr.internal.RepositoryChunk"));
            synchronized (recorder()) {
                for (Object chunk :
                        (List<?>) internals.method(type, "getChunks").invoke(internal.get(from))) {
                    add.invoke(internal.get(to), chunk);
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The folder under which JFR makes its chunks. */
    File place() {
        try {
            return new File(
                    internals.field(JFR_REPOSITORY, "baseLocation").get(jfrs()).toString());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The public way to this, the DiagnosticCommand MBean, would add a quarter of a second to start-up. */
    void moveUnlessChosen(Path folder) throws IOException {
        try {
            if (internals.field(JFR_REPOSITORY, "baseLocation").get(jfrs()) == null) {
                Files.createDirectory(folder).toFile().deleteOnExit();
                setPlace(folder);
                home = folder;
            }
        } catch (ReflectiveOperationException e) {
            Messages.say("cannot move JFR's repository, so a killed JVM's data will be in the temporary folder: " + e);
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
        try {
            Object chunk = internals.field(JFR_RECORDER, "currentChunk").get(recorder());
            return chunk == null ? null : new File(chunk.toString());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Without the agent, the application's own recordings would be in the temporary folder. So they go there when the
     * agent's folder cannot be written. The thread that is about to make a chunk holds JFR's locks, and waits for this.
     */
    private void choosePlace() {
        if (home == null) {
            return;
        }
        try {
            File current = new File(System.getProperty("jdk.jfr.repository", home.toString()));
            boolean atHome = isWritable(home.toFile()) && (isAway || isWritable(current));
            if (atHome == isAway) {
                isAway = !atHome;
                setPlace(atHome ? home : temporary);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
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
    private void setPlace(Path base) throws ReflectiveOperationException {
        for (String name : List.of("baseLocation", "repository")) {
            Field field = internals.field(JFR_REPOSITORY, name);
            Path path = name.equals("repository") ? base.resolve(ThisJvm.uniqueName()) : base;
            // Until JDK 24, JFR wraps paths in a type of its own.
            field.set(
                    jfrs(),
                    field.getType() == Path.class
                            ? path
                            : field.getType().getConstructor(Path.class).newInstance(path));
        }
    }

    private Object jfrs() throws ReflectiveOperationException {
        return internals.method(JFR_REPOSITORY, "getRepository").invoke(null);
    }

    private Object recorder() throws ReflectiveOperationException {
        return internals.field("jdk.jfr.FlightRecorder", "internal").get(FlightRecorder.getFlightRecorder());
    }
}
