package io.nativescope.analysis.stack;

import io.nativescope.terms.LibraryNames;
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
    private static final int LONG_SYMBOL = 70;
    private static final Pattern LINE = Pattern.compile("([^\t\n]*)\t([^\t\n]*)\t(\\d{1,18})");

    /** Reads a stack as events carry it. */
    public static List<NativeFrame> parse(String stack) {
        return stack.lines()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .map(line -> new NativeFrame(
                        LibraryNames.withoutRandomPart(line.group(1)), line.group(2), Long.parseLong(line.group(3))))
                .toList();
    }

    /** A long list of C++ parameters is left out. */
    @Override
    public String toString() {
        String function = symbol.length() > LONG_SYMBOL ? symbol.replaceFirst("(?<=\\w|>)\\(.*", "(...)") : symbol;
        return symbol.isEmpty() ? library + "+0x" + Long.toHexString(offset) : function + " (" + library + ')';
    }
}
