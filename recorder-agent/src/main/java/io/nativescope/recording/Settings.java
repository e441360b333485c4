package io.nativescope.recording;

import io.nativescope.isolation.Messages;
import io.nativescope.options.Options;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import jdk.jfr.Configuration;

/** The JFR settings of the agent's own recording. */
final class Settings {
    /** People upload recordings, and these events hold environments, properties, command lines, agents' options or exceptions' messages. */
    private static final List<String> PRIVATE_EVENTS = List.of(
            "jdk.InitialEnvironmentVariable",
            "jdk.InitialSecurityProperty",
            "jdk.InitialSystemProperty",
            "jdk.JavaAgent",
            "jdk.JavaExceptionThrow",
            "jdk.JVMInformation",
            "jdk.NativeAgent",
            "jdk.ProcessStart",
            "jdk.StringFlag",
            "jdk.StringFlagChanged",
            "jdk.SystemProcess");

    /** The frequent or costly ones among the JDK's default events that neither our rules nor Mission Control's read. */
    private static final String UNREAD_EVENTS =
            "jdk\\.(GCPhaseParallel|TenuringDistribution|G1Evacuation\\w+|G1\\w+IHOP"
                    + "|MetaspaceChunkFreeListSummary|\\w+TableStatistics|Deoptimization|NetworkUtilization|Module\\w+)#enabled";

    private Settings() {}

    static Map<String, String> of(Options options) {
        Map<String, String> settings = new HashMap<>(configuration(options.settings()));
        if (options.settings().equalsIgnoreCase("default")) {
            Pattern unread = Pattern.compile(UNREAD_EVENTS);
            settings.replaceAll((name, value) -> unread.matcher(name).matches() ? "false" : value);
        }
        for (String event : PRIVATE_EVENTS) {
            settings.put(event + "#enabled", "false");
        }
        // Out of file descriptors, this one prints a warning on standard output. nativescope.Memory has its figure.
        settings.put("jdk.ResidentSetSize#enabled", "false");
        // JDK 17 tells how long a collection waited for a critical section, by default only from a second.
        settings.put("jdk.GCLocker#enabled", "true");
        settings.put("jdk.GCLocker#stackTrace", "true");
        settings.put("jdk.GCLocker#threshold", "10 ms");
        settings.put("jdk.DumpReason#enabled", "true");
        // These tell who asked for a large allocation, and who made the objects that stay.
        settings.put("jdk.AllocationRequiringGC#enabled", "true");
        settings.put("jdk.AllocationRequiringGC#stackTrace", "true");
        settings.put("jdk.OldObjectSample#stackTrace", "true");
        // These tell who started the threads that stay.
        settings.put("jdk.ThreadStart#enabled", "true");
        settings.put("jdk.ThreadStart#stackTrace", "true");
        settings.put("jdk.ThreadEnd#enabled", "true");
        settings.put("nativescope.Snapshot#enabled", "true");
        settings.put("nativescope.Snapshot#period", options.period().toMillis() + " ms");
        return settings;
    }

    private static Map<String, String> configuration(String name) {
        try {
            return switch (name.toLowerCase(Locale.ROOT)) {
                case "none" -> Map.of();
                case "default", "profile" ->
                    Configuration.getConfiguration(name.toLowerCase(Locale.ROOT))
                            .getSettings();
                default -> Configuration.create(Path.of(name)).getSettings();
            };
        } catch (IOException | ParseException | InvalidPathException e) {
            Messages.say("cannot read the settings in " + name + ", so only nativescope's events are recorded: " + e);
            return Map.of();
        }
    }
}
