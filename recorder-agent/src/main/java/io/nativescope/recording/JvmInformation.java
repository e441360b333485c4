package io.nativescope.recording;

import io.nativescope.clibrary.Platform;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.terms.ReadMe;
import io.nativescope.terms.SmallChunk;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/**
 * A {@code jdk.JVMInformation} without secrets. The JVM's own has the whole command line, and so is switched off, but half of
 * Mission Control's rules need one. No Java event can have its layout, so it goes into a chunk of its own.
 */
final class JvmInformation implements FlightRecorderListener {
    /** Switches and numbers, but no free text. */
    private static final String HARMLESS =
            "-XX:[+-]\\w+|-XX:\\w+=[\\d.]+[kKmMgGtT]?|-X(ms|mx|mn|ss)\\d+[kKmMgGtT]?|-noverify|-X(verify|share|check):\\w+|-Xint";

    private final Recording recording;
    private final Path file;
    private final JdkInternals internals;
    private byte[] chunk;

    /** Has the chunk appended when the recording has been written to its file. */
    JvmInformation(Recording recording, JdkInternals internals) {
        this.recording = recording;
        this.internals = internals;
        file = recording.getDestination();
        FlightRecorder.addListener(this);
    }

    /** Leaves a copy for a JVM that is killed. */
    void leaveIn(Path folder) {
        File copy = new File(folder.toFile(), ReadMe.LAST_CHUNK);
        try (OutputStream out = new FileOutputStream(copy)) {
            copy.deleteOnExit();
            out.write(chunk());
        } catch (IOException | SecurityException e) {
            // The recording is whole without it.
        }
    }

    @Override
    public void recordingStateChanged(Recording changed) {
        if (changed == recording && changed.getState() == RecordingState.CLOSED) {
            FlightRecorder.removeListener(this);
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                if (channel.size() > 0) {
                    SmallChunk.append(chunk(), channel);
                }
            } catch (IOException | SecurityException e) {
                // The recording is whole without it.
            }
        }
    }

    private synchronized byte[] chunk() {
        if (chunk == null) {
            StringJoiner flags = new StringJoiner(" ");
            for (String argument : internals.jvmArguments()) {
                if (argument.startsWith("-") && argument.matches(HARMLESS)) {
                    flags.add(argument);
                }
            }
            String name = System.getProperty("java.vm.name");
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("jvmName", name);
            fields.put(
                    "jvmVersion",
                    name + " (" + System.getProperty("java.vm.version") + ") for " + Platform.CURRENT + " JRE ("
                            + Runtime.version() + ')');
            fields.put("jvmArguments", flags.toString());
            fields.put("jvmFlags", ReadMe.NO_SECRETS);
            fields.put("javaArguments", ThisJvm.program());
            fields.put(
                    "jvmStartTime",
                    ThisJvm.hasManagement()
                            ? Instant.ofEpochMilli(
                                    ManagementFactory.getRuntimeMXBean().getStartTime())
                            : recording.getStartTime());
            fields.put("pid", ProcessHandle.current().pid());
            chunk = SmallChunk.of("jdk.JVMInformation", "JVM Information", fields);
        }
        return chunk;
    }
}
