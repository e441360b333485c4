package io.nativescope.crash;

import io.nativescope.analysis.stack.Frames;
import io.nativescope.terms.Frame;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What is read of HotSpot's hs_err file, or of the agent's log of an abort. The file also holds the command line and the
 * environment, none of which is kept.
 *
 * @param jvm the agent's id of the JVM, or 0
 * @param signal empty if the JVM gave up for another reason
 * @param outOfMemory what ran out, if that was the reason
 * @param nativeStack as events carry it
 * @param classPath only for finding line numbers
 * @param libraries by their files' names, for the same
 */
public record CrashLog(
        long jvm,
        long pid,
        String signal,
        String outOfMemory,
        String message,
        String thread,
        String nativeStack,
        List<Call> javaStack,
        List<String> classPath,
        Map<String, Mapped> libraries) {
    private static final int MAX_FRAMES = 64;
    private static final int LONGEST_LINE = 4096;
    private static final String CLASS_PATH = "java_class_path (initial): ";
    private static final Pattern SIGNAL =
            Pattern.compile("#\\s+(SIG\\w+|EXCEPTION_\\w+) \\(0x\\p{XDigit}+\\).*pid=\\d.*");
    private static final Pattern PID = Pattern.compile("#.*\\bpid=(\\d{1,18}).*");
    private static final Pattern JVM = Pattern.compile("# JVM id: (\\d{1,18})");
    private static final Pattern OUT_OF_MEMORY = Pattern.compile(
            "#\\s+(?:Out of memory, pid=\\d+: |fatal error: OutOfMemory encountered: |(?=Native memory allocation))(.+)");
    private static final Pattern THREAD = Pattern.compile("Current thread \\(\\w+\\):\\s+\\w+ \"(.*)\".*");
    private static final Pattern NATIVE = Pattern.compile(
            "(?:#\\s)?[CV]\\s+\\[(.+?)\\+0x(\\p{XDigit}{1,15})]\\s*(.*?)(?:\\+0x\\p{XDigit}+)?(?:\\s+\\([^()]*:\\d+\\))?");
    private static final Pattern JAVA = Pattern.compile(
            "[jJ]\\s(?:.*?\\s)??([^\\s(]+)\\.([^\\s.(]+)(\\(\\S*?\\)[^\\s+]+)(?:\\+(\\d{1,5}))?(?:\\s.*)?");
    private static final Pattern RESOLVED = Pattern.compile("at (.+)\\.([^.(]+)\\((.*):(-?\\d{1,9})\\)");

    private static final Pattern MAPPED =
            Pattern.compile("\\p{XDigit}+-\\p{XDigit}+ ..x. \\S+ \\S+ (\\d{1,18})\\s+(/(?:.*/)?(.+))");

    /** A file that was in the JVM's memory. */
    public record Mapped(long inode, String path) {}

    /**
     * One Java frame.
     *
     * @param descriptor empty if the frame's line is known already
     * @param index that of its bytecode, or -1 in compiled code
     */
    public record Call(Frame frame, String descriptor, int index) {}

    /** Nothing if the text is no crash log. */
    public static Optional<CrashLog> parse(String text) {
        List<String> all = text.lines().map(String::strip).toList();
        List<String> lines =
                all.stream().filter(line -> line.length() < LONGEST_LINE).toList();
        List<String> header = lines.stream()
                .dropWhile(line -> !line.startsWith("#"))
                .takeWhile(line -> line.startsWith("#") || line.isEmpty())
                .toList();
        Optional<Matcher> signal = first(header, SIGNAL);
        Optional<Matcher> outOfMemory = first(header, OUT_OF_MEMORY);
        if (signal.isEmpty()
                && outOfMemory.isEmpty()
                && header.stream().noneMatch(line -> line.contains("Java Runtime Environment"))) {
            return Optional.empty();
        }
        List<String> natives = section(lines, "Native frames:");
        List<String> javas = section(lines, "Java frames:");
        return Optional.of(new CrashLog(
                number(header, JVM),
                number(header, PID),
                signal.map(found -> found.group(1)).orElse(""),
                outOfMemory.map(found -> found.group(1)).orElse(""),
                after(header, "# Abort message: "),
                first(lines, THREAD).map(found -> found.group(1)).orElse(""),
                nativeStack(natives.isEmpty() ? header : natives),
                (javas.isEmpty() ? natives : javas)
                        .stream()
                                .flatMap(line -> call(line).stream())
                                .limit(MAX_FRAMES)
                                .toList(),
                List.of(after(all, CLASS_PATH).split(File.pathSeparator)),
                lines.stream()
                        .map(MAPPED::matcher)
                        .filter(Matcher::matches)
                        .collect(Collectors.toMap(
                                found -> found.group(3),
                                found -> new Mapped(Long.parseLong(found.group(1)), found.group(2)),
                                (one, other) -> one.equals(other) ? one : new Mapped(0, "")))));
    }

    private static Optional<Matcher> first(List<String> lines, Pattern pattern) {
        return lines.stream().map(pattern::matcher).filter(Matcher::matches).findFirst();
    }

    /** Whether it says what the JVM died of. */
    public boolean hasCause() {
        return !signal.isEmpty() || !outOfMemory.isEmpty();
    }

    private static long number(List<String> lines, Pattern pattern) {
        return first(lines, pattern)
                .map(found -> Long.parseLong(found.group(1)))
                .orElse(0L);
    }

    private static String after(List<String> lines, String start) {
        return lines.stream()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .map(line -> line.substring(start.length()))
                .orElse("");
    }

    private static List<String> section(List<String> lines, String title) {
        return lines.stream()
                .dropWhile(line -> !line.startsWith(title))
                .skip(1)
                .dropWhile(String::isEmpty)
                .takeWhile(line -> !line.isEmpty() && !line.startsWith("Java frames:"))
                .toList();
    }

    /** The frames inside the innermost Java one. */
    private static String nativeStack(List<String> lines) {
        return lines.stream()
                .takeWhile(line -> !JAVA.matcher(line).matches())
                .map(NATIVE::matcher)
                .filter(Matcher::matches)
                .limit(MAX_FRAMES)
                .map(found -> found.group(1) + '\t' + found.group(3) + '\t' + Long.parseLong(found.group(2), 16))
                .collect(Collectors.joining("\n"));
    }

    private static Optional<Call> call(String line) {
        Matcher resolved = RESOLVED.matcher(line);
        if (resolved.matches()) {
            String file = resolved.group(3).isEmpty() ? null : resolved.group(3);
            return Optional.of(new Call(
                    Frame.of(new StackTraceElement(
                            resolved.group(1), resolved.group(2), file, Integer.parseInt(resolved.group(4)))),
                    "",
                    -1));
        }
        // The classes behind lambdas have an address in their names, and stack traces leave them out.
        return Optional.of(JAVA.matcher(line))
                .filter(found -> found.matches() && !found.group(1).matches(".*[+/]0x.*"))
                .map(found -> new Call(
                        Frames.recorded(
                                found.group(1),
                                found.group(2),
                                0,
                                found.group(2).startsWith(Frame.WRAPPED_NATIVE)),
                        found.group(3),
                        found.group(4) == null ? -1 : Integer.parseInt(found.group(4))));
    }
}
