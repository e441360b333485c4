package io.nativescope.analysis.stack;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One frame of a native stack.
 *
 * @param symbol the function's readable name, or empty if the library has been stripped of it
 * @param offset the return address, from the library's start
 */
public record NativeFrame(String library, String symbol, long offset) {
    private static final Pattern LINE = Pattern.compile("([^\t\n]*)\t([^\t\n]*)\t(\\d{1,18})");

    /** Reads a stack as events carry it. */
    public static List<NativeFrame> parse(String stack) {
        return stack.lines()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .map(line -> new NativeFrame(line.group(1), line.group(2), Long.parseLong(line.group(3))))
                .toList();
    }

    @Override
    public String toString() {
        return symbol.isEmpty() ? library + "+0x" + Long.toHexString(offset) : symbol + " (" + library + ')';
    }
}
