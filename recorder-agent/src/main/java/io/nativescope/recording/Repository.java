package io.nativescope.recording;

import io.nativescope.agent.JdkInternals;
import io.nativescope.agent.Messages;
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
    private static final String REPOSITORY = "jdk.jfr.internal.Repository";

    private Repository() {}

    /**
     * Ends the current chunk, so that a snapshot and all that has been committed are on disk. It takes some tens of
     * milliseconds. Returns false if nothing is being recorded.
     */
    public static boolean endChunk() {
        if (!FlightRecorder.isInitialized()) {
            return false;
        }
        try (Recording snapshot = FlightRecorder.getFlightRecorder().takeSnapshot()) {
            return snapshot.getSize() > 0;
        }
    }

    /** The public way to this, the DiagnosticCommand MBean, would add a quarter of a second to start-up. */
    static void moveUnlessChosen(Path folder, JdkInternals internals) throws IOException {
        try {
            Field base = internals.field(REPOSITORY, "baseLocation");
            Object repository =
                    base.getDeclaringClass().getMethod("getRepository").invoke(null);
            if (base.get(repository) != null) {
                return;
            }
            Files.createDirectory(folder).toFile().deleteOnExit();
            // Until JDK 24, JFR wraps paths in a type of its own.
            Object location = base.getType() == Path.class
                    ? folder
                    : base.getType().getConstructor(Path.class).newInstance(folder);
            repository.getClass().getMethod("setBasePath", base.getType()).invoke(repository, location);
        } catch (ReflectiveOperationException e) {
            Messages.say("cannot move JFR's repository, so a killed JVM's data will be in the temporary folder: " + e);
        }
    }

    /** The chunks, the oldest first. JFR makes the next one's file, empty, before it has finished the last. */
    static List<File> chunks() {
        File[] files = new File(System.getProperty("jdk.jfr.repository", "")).listFiles(file -> file.length() > 0);
        return Stream.ofNullable(files)
                .flatMap(Stream::of)
                .sorted(Comparator.comparing(File::getName))
                .toList();
    }

    /** Null if there is none. Names tell the local time, which can run backwards, so they only settle ties. */
    static File currentChunk() {
        return chunks().stream()
                .reduce((one, later) -> one.lastModified() > later.lastModified() ? one : later)
                .orElse(null);
    }
}
