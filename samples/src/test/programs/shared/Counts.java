import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Compares the agent's counts with a library's own. */
final class Counts {
    private Counts() {}

    /** {@code truth} has the live handles of each kind whose name begins with the prefix. */
    static void compare(String prefix, Map<String, Long> truth) throws IOException {
        Map<String, Long> expected = new TreeMap<>(truth);
        expected.values().removeIf(count -> count == 0);
        Map<String, Long> counted = ledger(prefix);
        if (!expected.equals(counted)) {
            throw new AssertionError("the library has " + expected + ", the ledger " + counted);
        }
        System.out.println("agreed on " + expected);
    }

    private static Map<String, Long> ledger(String prefix) throws IOException {
        try (Recording recording = new Recording()) {
            recording.start();
            recording.stop();
            recording.dump(Path.of("ledger.jfr"));
        }
        Map<String, Long> live = new TreeMap<>();
        for (RecordedEvent event : RecordingFile.readAllEvents(Path.of("ledger.jfr"))) {
            if (event.getEventType().getName().equals("nativescope.HandleTotal")
                    && event.getString("kind").startsWith(prefix)) {
                live.put(event.getString("kind"), event.getLong("live"));
            }
        }
        live.values().removeIf(count -> count == 0);
        return live;
    }
}
