package io.nativescope.options;

import io.nativescope.clibrary.Platform;
import io.nativescope.ledger.Ledger;
import io.nativescope.probe.Probes;
import io.nativescope.terms.Amounts;
import io.nativescope.terms.Frame;
import io.nativescope.terms.Mode;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The agent's options.
 *
 * @param outs the folders to record in: the first that this JVM can write to
 * @param nameSuffix what the recording's name ends in, before {@code .jfr}. It may be empty.
 * @param duration how long to record, or null for as long as the JVM runs
 * @param keep the cap on all recordings in the folder, or {@code Long.MAX_VALUE} for none
 * @param maxMemory the cap on the ledger, which is in the heap
 * @param maxNativeMemory the cap on the C library's table, which is not
 * @param holders whether the JVM may be stopped for a search of its heap
 * @param guards the size of the largest array to guard, or -1 for none
 * @param ownPackages the application's own code. It is empty if that is told by where a class came from.
 * @param skipped the built-in probes to leave out
 * @param service what reports call this JVM, or empty
 * @param labels each as NAME:VALUE
 */
public record Options(
        List<String> outs,
        String nameSuffix,
        Mode mode,
        boolean record,
        String settings,
        Duration period,
        Duration duration,
        Duration maxAge,
        long maxSize,
        long keep,
        long maxMemory,
        long maxNativeMemory,
        boolean jni,
        boolean malloc,
        boolean holders,
        long guards,
        Path nativeDir,
        boolean keepBuffers,
        UseAfterClose useAfterClose,
        List<File> probes,
        List<String> ownPackages,
        Set<String> skipped,
        String service,
        List<String> labels) {
    private static final int LONGEST_NAME = 100;
    private static final int MOST_LABELS = 10;
    private static final List<Boolean> SWITCH = List.of(true, false);

    /** What to do about a use after close, or a second close. */
    public enum UseAfterClose {
        REPORT,
        THROW,
        OFF
    }

    /** Reads options. A wrong one is complained of and keeps its default, because the application must still run. */
    public static Options parse(String text, Consumer<String> complaints) {
        OptionText given = new OptionText(text, complaints);
        String out = given.text("out", "nativescope-out");
        Mode mode = given.choice("mode", Mode.PRODUCTION, List.of(Mode.values()));
        Duration period = given.duration("period", Duration.ofSeconds(10), Duration.ofMillis(100));
        String spareOut = given.text("spare-out", null);
        String tag = given.text("tag", null);
        long memory = given.last("max-memory", 0L, Amounts::size);
        // The application must keep its room in a small heap, whatever the option says.
        long room = Math.max(1 << 20, Runtime.getRuntime().maxMemory() / 8);
        Options options = new Options(
                spareOut == null ? List.of(out) : List.of(out, spareOut),
                tag == null ? "" : "-tag-" + tag.replaceAll("[^A-Za-z0-9.]", "_"),
                mode,
                given.choice("record", true, SWITCH),
                given.text("settings", "default"),
                period,
                given.duration("duration", null, Duration.ofSeconds(1)),
                given.duration("max-age", Duration.ofHours(6), Duration.ofSeconds(1)),
                given.last("max-size", 300L << 20, Amounts::size),
                // A test run is read when it is over, so none of it may go.
                given.last("keep", mode == Mode.PRODUCTION ? 500L << 20 : Long.MAX_VALUE, Options::keep),
                memory > 0 ? Math.min(memory, room) : Ledger.defaultMaxBytes(),
                memory > 0 ? memory : 64L << 20,
                given.choice("jni", !Platform.CURRENT.isUntried(), SWITCH),
                given.choice("malloc", true, SWITCH),
                given.choice("holders", true, SWITCH),
                given.last("guards", guards("true"), Options::guards),
                given.last("native-dir", Path.of(System.getProperty("java.io.tmpdir")), Path::of),
                given.choice("mpi-keep-buffers", false, SWITCH),
                given.choice("use-after-close", UseAfterClose.REPORT, List.of(UseAfterClose.values())),
                given.all("probe", File::new),
                given.all("own", Frame::packageAsTyped),
                Set.copyOf(given.all("skip", value -> OptionText.among(Probes.BUILT_IN, value))),
                given.last("service", "", Options::shortText),
                labels(given));
        given.complainOfUnknown();
        return options;
    }

    private static List<String> labels(OptionText given) {
        Map<String, String> labels = new TreeMap<>();
        given.all("label", value -> {
            int colon = value.indexOf(':');
            String name = value.substring(0, Math.max(0, colon)).strip();
            if (!name.matches("[A-Za-z][\\w./-]*") || value.substring(colon + 1).isBlank()) {
                throw new IllegalArgumentException("expected NAME:VALUE, such as version:2.1");
            }
            if (labels.size() == MOST_LABELS && !labels.containsKey(name)) {
                throw new IllegalArgumentException("there may be " + MOST_LABELS + " labels");
            }
            return labels.put(
                    name,
                    shortText(name) + ':' + shortText(value.substring(colon + 1).strip()));
        });
        return List.copyOf(labels.values());
    }

    private static String shortText(String value) {
        if (value.length() > LONGEST_NAME || value.lines().count() > 1) {
            throw new IllegalArgumentException("expected one line of at most " + LONGEST_NAME + " characters");
        }
        return value;
    }

    private static long keep(String value) {
        return value.equalsIgnoreCase("all") ? Long.MAX_VALUE : Amounts.size(value);
    }

    private static long guards(String value) {
        return Character.isDigit(value.charAt(0))
                ? Amounts.size(value)
                : OptionText.among(SWITCH, value) ? 64L << 20 : -1;
    }

    /** The names of the options that differ in later ones, and that a running agent cannot change. */
    public List<String> ignoredOf(Options later) {
        List<String> names = List.of(
                "guards", "jni", "malloc", "max-memory", "mode", "mpi-keep-buffers", "own", "skip", "use-after-close");
        return names.stream()
                .filter(name -> !lasting()
                        .get(names.indexOf(name))
                        .equals(later.lasting().get(names.indexOf(name))))
                .toList();
    }

    private List<Object> lasting() {
        return List.of(guards, jni, malloc, maxNativeMemory, mode, keepBuffers, ownPackages, skipped, useAfterClose);
    }
}
