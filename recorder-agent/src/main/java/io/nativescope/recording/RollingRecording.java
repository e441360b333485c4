package io.nativescope.recording;

import io.nativescope.agent.JdkInternals;
import io.nativescope.agent.Messages;
import io.nativescope.agent.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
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
    private long chunkStart = System.nanoTime();

    private RollingRecording(Options options, Recording recording) {
        this.options = options;
        this.recording = recording;
    }

    /** Starts recording, or says why it cannot. Other recordings get our events either way. */
    public static Optional<RollingRecording> start(Options options, JdkInternals internals) {
        Path out = options.out().toAbsolutePath();
        try {
            String name = ThisJvm.uniqueName();
            Files.createDirectories(out);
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
            return Optional.of(new RollingRecording(options, recording));
        } catch (IOException e) {
            Messages.say("not recording: cannot write to " + out + ": " + e);
            return Optional.empty();
        }
    }

    /** Ends the chunk when it is old or large. Left alone, a quiet JVM would write one chunk for ever. */
    public void roll() {
        boolean old = Duration.ofNanos(System.nanoTime() - chunkStart)
                        .compareTo(options.maxAge().dividedBy(CHUNKS))
                >= 0;
        if (recording.getState() == RecordingState.RUNNING
                && (old || Repository.currentChunkSize() > options.maxSize() / CHUNKS)) {
            chunkStart = System.nanoTime();
            Repository.endChunk();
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
