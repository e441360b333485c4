package io.nativescope.recording;

import io.nativescope.agent.JdkInternals;
import io.nativescope.agent.Messages;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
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

    static long currentChunkSize() {
        File[] chunks = new File(System.getProperty("jdk.jfr.repository", "")).listFiles();
        File newest = null;
        for (File chunk : chunks == null ? new File[0] : chunks) {
            newest = newest == null || chunk.lastModified() > newest.lastModified() ? chunk : newest;
        }
        return newest == null ? 0 : newest.length();
    }
}
