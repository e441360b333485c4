package io.nativescope.analysis.stack;

import io.nativescope.terms.LibraryNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One frame of a native stack.
 *
 * @param symbol the function's readable name, or empty if the library has been stripped of it
 * @param offset the return address, from the library's start
 * @param code where to look for its line, if that is known
 * @param file null until its line has been found
 */
public record NativeFrame(String library, String symbol, long offset, Optional<Code> code, String file, int line) {
    private static final int LONG_SYMBOL = 70;
    private static final Pattern LINE =
            Pattern.compile("([^\t\n]*)\t([^\t\n]*)\t(\\d{1,18})(?:\t([^\t\n]*)\t([^\t\n]*))?");

    /** Rust's older names are C++'s, with a hash at the end and these escapes. */
    private static final Pattern RUSTS_HASH = Pattern.compile("::h\\p{XDigit}{16}(?:$| ?[.\\[].*)");

    private static final Pattern RUSTS_ESCAPE =
            Pattern.compile("(?:(?<!\\w)_)?\\$(?:u([2-7]\\p{XDigit})|([A-Z]{1,2}))\\$");
    private static final Map<String, String> RUSTS_SIGNS =
            Map.of("LT", "<", "GT", ">", "LP", "(", "RP", ")", "RF", "&", "BP", "*", "SP", "@", "C", ",");

    /**
     * An instruction in a library's file.
     *
     * @param build the library's build id, or else its size and the time of its last change, with an {@code @} between
     */
    public record Code(String path, String build, long address) {}

    /** Reads a stack as events carry it. */
    public static List<NativeFrame> parse(String stack) {
        return parse(stack, false);
    }

    /** The innermost frame of a thread that a signal has {@code interrupted} has its instruction, and no return address. */
    public static List<NativeFrame> parse(String stack, boolean interrupted) {
        List<NativeFrame> frames = new ArrayList<>();
        Matcher named = null;
        for (Matcher line :
                stack.lines().map(LINE::matcher).filter(Matcher::matches).toList()) {
            named = line.group(4) != null
                    ? line
                    : named != null && named.group(1).equals(line.group(1)) ? named : null;
            long offset = Long.parseLong(line.group(3));
            long address = interrupted && frames.isEmpty() ? offset : offset - 1;
            frames.add(new NativeFrame(
                    LibraryNames.withoutRandomPart(line.group(1)),
                    plain(line.group(2)),
                    offset,
                    Optional.ofNullable(named).map(file -> new Code(file.group(5), file.group(4), address)),
                    null,
                    0));
        }
        return List.copyOf(frames);
    }

    private static String plain(String symbol) {
        Matcher hash = RUSTS_HASH.matcher(symbol);
        return !hash.find()
                ? symbol
                : RUSTS_ESCAPE
                        .matcher(symbol.substring(0, hash.start()).replace("..", "::"))
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                escape.group(1) != null
                                        ? Character.toString(Integer.parseInt(escape.group(1), 16))
                                        : RUSTS_SIGNS.getOrDefault(escape.group(2), escape.group())));
    }

    /** The same place, as the debug information names it. */
    public NativeFrame at(String function, String sourceFile, int number) {
        return new NativeFrame(library, plain(function), offset, code, sourceFile, number);
    }

    /** A long list of C++ parameters is left out. */
    @Override
    public String toString() {
        String function = symbol.length() > LONG_SYMBOL ? symbol.replaceFirst("(?<=\\w|>)\\(.*", "(...)") : symbol;
        return (symbol.isEmpty() ? library + "+0x" + Long.toHexString(offset) : function + " (" + library + ')')
                + (file == null ? "" : " at " + file.substring(file.lastIndexOf('/') + 1) + ':' + line);
    }
}
