package io.nativescope.options;

import io.nativescope.clibrary.Platform;
import io.nativescope.ledger.Ledger;
import io.nativescope.probe.Probes;
import io.nativescope.terms.Amounts;
import io.nativescope.terms.Frame;
import io.nativescope.terms.Mode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The agent's options: {@code name=value} pairs between commas. A doubled comma is a comma in a value. */
public final class Options {
    private static final List<String> NAMES =
            List.of(("out mode period max-age max-size max-memory record settings jni malloc"
                            + " guards native-dir mpi-keep-buffers duration probe skip own spare-out tag use-after-close")
                    .split(" "));

    /** The options that a running agent cannot change, in the order of {@link #lasting}. */
    private static final List<String> LASTING = List.of(
            "guards", "jni", "malloc", "max-memory", "mode", "mpi-keep-buffers", "own", "skip", "use-after-close");

    /** What to do about a use after close, or a second close. */
    public enum UseAfterClose {
        REPORT,
        THROW,
        OFF
    }

    private String out = "nativescope-out";
    private String spareOut;
    private String tag = "";
    private Mode mode = Mode.PRODUCTION;
    private Duration period = Duration.ofSeconds(10);
    private Duration maxAge = Duration.ofHours(6);
    private long maxSize = 100L << 20;
    private long maxMemory;
    private boolean record = true;
    private String settings = "default";

    private boolean jni = !Platform.CURRENT.isUntried();
    private boolean malloc = true;
    private long guards = 64L << 20;
    private Path nativeDir = Path.of(System.getProperty("java.io.tmpdir"));

    private boolean keepBuffers;
    private UseAfterClose useAfterClose = UseAfterClose.REPORT;
    private Duration duration;
    private final List<File> probes = new ArrayList<>();
    private final List<String> ownPackages = new ArrayList<>();
    private final Set<String> skipped = new HashSet<>();

    private Options() {}

    /** Reads options. A wrong one is complained of and keeps its default, because the application must still run. */
    public static Options parse(String text, Consumer<String> complaints) {
        Options options = new Options();
        for (String pair : unfold(text, complaints).replace(",,", "\0").split(",")) {
            String[] parts = pair.replace('\0', ',').split("=", 2);
            String name = parts[0].strip().toLowerCase(Locale.ROOT);
            if (pair.isBlank()) {
                continue;
            }
            if (!NAMES.contains(name)) {
                complaints.accept("unknown option '" + parts[0].strip() + "' is ignored; the options are "
                        + String.join(", ", NAMES));
            } else if (parts.length < 2 || parts[1].isBlank()) {
                complaints.accept("option '" + name + "' is ignored: it needs a value, as in " + name + "=VALUE");
            } else {
                try {
                    options.set(name, parts[1].strip());
                } catch (IllegalArgumentException e) {
                    complaints.accept("option '" + pair.strip() + "' is ignored: " + e.getMessage());
                }
            }
        }
        return options;
    }

    /** An attach can pass only 1,024 bytes, so {@code @FILE} stands for that file's text. */
    private static String unfold(String text, Consumer<String> complaints) {
        if (text == null || !text.startsWith("@")) {
            return text == null ? "" : text;
        }
        try {
            return Files.readString(Path.of(text.substring(1)));
        } catch (IOException | InvalidPathException e) {
            complaints.accept("the options in " + text.substring(1) + " are ignored: " + e);
            return "";
        }
    }

    private void set(String name, String value) {
        switch (name) {
            case "out" -> out = value;

            case "mode" -> mode = either(value, "production", "check") ? Mode.PRODUCTION : Mode.CHECK;
            case "period" -> period = Amounts.duration(value, Duration.ofMillis(100));
            case "max-age" -> maxAge = Amounts.duration(value, Duration.ofSeconds(1));
            case "max-size" -> maxSize = Amounts.size(value);
            case "max-memory" -> maxMemory = Amounts.size(value);
            case "record" -> record = either(value, "true", "false");
            case "settings" -> settings = value;
            case "jni" -> jni = either(value, "true", "false");
            case "malloc" -> malloc = either(value, "true", "false");
            case "guards" -> guards = guards(value);
            case "native-dir" -> nativeDir = Path.of(value);
            case "mpi-keep-buffers" -> keepBuffers = either(value, "true", "false");
            case "duration" -> duration = Amounts.duration(value, Duration.ofSeconds(1));
            case "spare-out" -> spareOut = value;
            case "use-after-close" -> useAfterClose = useAfterClose(value);
            case "tag" -> tag = "-tag-" + value.replaceAll("[^A-Za-z0-9.]", "_");
            default -> add(name, value);
        }
    }

    /** These options may be repeated. */
    private void add(String name, String value) {
        if (name.equals("probe")) {
            probes.add(new File(value));
        } else if (name.equals("own")) {
            ownPackages.add(Frame.packageAsTyped(value));
        } else if (Probes.BUILT_IN.contains(value.toLowerCase(Locale.ROOT))) {
            skipped.add(value.toLowerCase(Locale.ROOT));
        } else {
            throw new IllegalArgumentException("the values are " + String.join(", ", Probes.BUILT_IN));
        }
    }

    public List<File> probes() {
        return probes;
    }

    /** The packages that are the application's own code. Empty if that is told by where a class came from. */
    public List<String> ownPackages() {
        return ownPackages;
    }

    /** The built-in probes to leave out. */
    public Set<String> skipped() {
        return skipped;
    }

    private static UseAfterClose useAfterClose(String value) {
        for (UseAfterClose choice : UseAfterClose.values()) {
            if (choice.name().equalsIgnoreCase(value)) {
                return choice;
            }
        }
        throw new IllegalArgumentException("the values are report, throw and off");
    }

    public UseAfterClose useAfterClose() {
        return useAfterClose;
    }

    private long guards(String value) {
        if (Character.isDigit(value.charAt(0))) {
            return Amounts.size(value);
        }
        return either(value, "true", "false") ? guards : -1;
    }

    private static boolean either(String value, String first, String second) {
        if (!value.equalsIgnoreCase(first) && !value.equalsIgnoreCase(second)) {
            throw new IllegalArgumentException("the values are " + first + " and " + second);
        }
        return value.equalsIgnoreCase(first);
    }

    /** The names of the options that differ in later ones, and that a running agent cannot change. */
    public List<String> ignoredOf(Options later) {
        return IntStream.range(0, LASTING.size())
                .filter(i -> !lasting().get(i).equals(later.lasting().get(i)))
                .mapToObj(LASTING::get)
                .toList();
    }

    private List<Object> lasting() {
        return List.of(guards, jni, malloc, maxMemory, mode, keepBuffers, ownPackages, skipped, useAfterClose);
    }

    /** The folders to record in: the first that this JVM can write to. */
    public List<String> outs() {
        return spareOut == null ? List.of(out) : List.of(out, spareOut);
    }

    /** What the recording's name ends in, before {@code .jfr}. It may be empty. */
    public String nameSuffix() {
        return tag;
    }

    public Mode mode() {
        return mode;
    }

    public Duration period() {
        return period;
    }

    public Duration maxAge() {
        return maxAge;
    }

    public long maxSize() {
        return maxSize;
    }

    /** The application must keep its room in a small heap, whatever the option says. */
    public long maxMemory() {
        return maxMemory > 0
                ? Math.min(maxMemory, Math.max(1 << 20, Runtime.getRuntime().maxMemory() / 8))
                : Ledger.defaultMaxBytes();
    }

    /** The cap on the C library's table, which is not in the heap. */
    public long maxNativeMemory() {
        return maxMemory > 0 ? maxMemory : 64L << 20;
    }

    /** The cap on the records of native blocks, which are not in the heap either. Check mode has one for each block. */
    public long maxBlockMemory() {
        return maxNativeMemory() * (mode == Mode.CHECK ? 4 : 1);
    }

    public boolean record() {
        return record;
    }

    public String settings() {
        return settings;
    }

    public boolean jni() {
        return jni;
    }

    public boolean malloc() {
        return malloc;
    }

    /** The size of the largest array to guard, or -1 for none. */
    public long guards() {
        return guards;
    }

    /** How long to record, or null for as long as the JVM runs. */
    public Duration duration() {
        return duration;
    }

    public boolean keepBuffers() {
        return keepBuffers;
    }

    public Path nativeDir() {
        return nativeDir;
    }
}
