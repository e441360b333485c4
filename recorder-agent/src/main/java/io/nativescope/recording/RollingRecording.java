package io.nativescope.recording;

import io.nativescope.agent.JdkInternals;
import io.nativescope.agent.Messages;
import io.nativescope.agent.Options;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.ThisJvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/** The agent's own recording. It lives in {@code out/NAME/} while the JVM runs, and becomes {@code out/NAME.jfr}. */
public final class RollingRecording {
    /** People upload recordings, and these events hold secrets. */
    private static final List<String> PRIVATE_EVENTS = List.of(
            "jdk.InitialEnvironmentVariable",
            "jdk.InitialSystemProperty",
            "jdk.SystemProcess",
            "jdk.JVMInformation",
            "jdk.ProcessStart");

    /** JFR drops whole chunks, so the limits hold to within one part in this many. */
    private static final int CHUNKS = 6;

    private final Options options;
    private final Recording recording;
    private final Path folder;
    private final Coverage coverage;
    private final Headroom headroom = new Headroom();
    private long chunkStart = System.nanoTime();

    private RollingRecording(Options options, Recording recording, Path folder, Coverage coverage) {
        this.options = options;
        this.recording = recording;
        this.folder = folder;
        this.coverage = coverage;
    }

    /** Starts recording, or says why it cannot. Other recordings get our events either way. */
    public static Optional<RollingRecording> start(Options options, JdkInternals internals, Coverage coverage) {
        Path out = options.out().toAbsolutePath();
        try {
            String name = ThisJvm.uniqueName();
            Files.createDirectories(out);
            if (!Headroom.existsIn(out.toFile())) {
                throw new IOException("the disk is nearly full");
            }
            Repository.moveUnlessChosen(out.resolve(name), internals);
            Recording recording = new Recording(settings(options));
            recording.setName("nativescope");
            recording.setToDisk(true);
            recording.setMaxAge(options.maxAge());
            recording.setMaxSize(options.maxSize());
            recording.setDestination(out.resolve(name + ".jfr"));
            recording.setDumpOnExit(true);
            recording.setDuration(options.duration());
            recording.start();
            return Optional.of(new RollingRecording(options, recording, out.resolve(name), coverage));
        } catch (IOException e) {
            Messages.say("not recording: cannot write to " + out + ": " + e);
            return Optional.empty();
        }
    }

    /** Ends the chunk when it is old or large. Left alone, a quiet JVM would write one chunk for ever. */
    public synchronized void roll() {
        if (recording.getState() != RecordingState.RUNNING) {
            return;
        }
        try {
            boolean safe = headroom.extend();
            if (safe && isChunkDue()) {
                chunkStart = System.nanoTime();
                Repository.endChunk();
                safe = headroom.extend();
            }
            if (!safe) {
                stopForLackOfSpace();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean isChunkDue() {
        return System.nanoTime() - chunkStart >= options.maxAge().toMillis() * 1e6 / CHUNKS
                || headroom.chunkLength() > options.maxSize() / CHUNKS;
    }

    /** If there is no room for the final copy, the chunks get second names, as JFR deletes its repository at exit. */
    private void stopForLackOfSpace() throws IOException {
        Messages.say("the recording has stopped, because its disk is nearly full");
        coverage.set("recording", Coverage.Status.DROPPED, "it stopped early, because its disk was nearly full");
        if (folder.getParent().toFile().getUsableSpace() > options.maxSize() + 2 * Headroom.BYTES) {
            recording.stop();
            return;
        }
        recording.setDestination(null);
        recording.stop();
        Files.createDirectories(folder);
        for (File chunk : Repository.chunks()) {
            Files.createLink(folder.resolve(chunk.getName()), chunk.toPath());
        }
    }

    private static Map<String, String> settings(Options options) throws IOException {
        Map<String, String> settings = new HashMap<>(configuration(options.settings()));
        for (String event : PRIVATE_EVENTS) {
            settings.put(event + "#enabled", "false");
        }
        // JDK 17 tells how long a collection waited for a critical section, by default only from a second.
        settings.put("jdk.GCLocker#enabled", "true");
        settings.put("jdk.GCLocker#stackTrace", "true");
        settings.put("jdk.GCLocker#threshold", "10 ms");
        settings.put("jdk.DumpReason#enabled", "true");
        // These tell who asked for a large allocation, and who made the objects that stay.
        settings.put("jdk.AllocationRequiringGC#enabled", "true");
        settings.put("jdk.AllocationRequiringGC#stackTrace", "true");
        settings.put("jdk.OldObjectSample#stackTrace", "true");
        settings.put("nativescope.Snapshot#enabled", "true");
        settings.put("nativescope.Snapshot#period", options.period().toMillis() + " ms");
        return settings;
    }

    private static Map<String, String> configuration(String name) throws IOException {
        try {
            return switch (name.toLowerCase(Locale.ROOT)) {
                case "none" -> Map.of();
                case "default", "profile" ->
                    Configuration.getConfiguration(name.toLowerCase(Locale.ROOT))
                            .getSettings();
                default -> Configuration.create(Path.of(name)).getSettings();
            };
        } catch (IOException | ParseException e) {
            Messages.say("cannot read the settings in " + name + ", so only nativescope's events are recorded: " + e);
            return Map.of();
        }
    }
}
