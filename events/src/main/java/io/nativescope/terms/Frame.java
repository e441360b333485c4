package io.nativescope.analysis;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One frame of a stack.
 *
 * @param file null if unknown
 * @param line 0 if unknown, and {@link #NATIVE} in a native method
 */
public record Frame(String type, String method, String file, int line) {
    public static final int NATIVE = -2;

    private static final Pattern PLACE = Pattern.compile("(.*):(\\d{1,9})");

    /** Reads a frame as a stack trace prints it. Text that is no frame becomes a method of no class. */
    public static Frame parse(String text) {
        int open = text.lastIndexOf('(');
        int dot = text.lastIndexOf('.', open);
        if (dot < 0 || !text.endsWith(")")) {
            return new Frame("", text, null, 0);
        }
        String type = text.substring(0, dot);
        String method = text.substring(dot + 1, open);
        String place = text.substring(open + 1, text.length() - 1);
        Matcher withLine = PLACE.matcher(place);
        if (withLine.matches()) {
            return new Frame(type, method, withLine.group(1), Integer.parseInt(withLine.group(2)));
        }
        return switch (place) {
            case "Native Method" -> new Frame(type, method, null, NATIVE);
            case "Unknown Source" -> new Frame(type, method, null, 0);
            default -> new Frame(type, method, place, 0);
        };
    }

    /** JFR records no file names, so the outermost class's name stands in. */
    public static Frame recorded(String type, String method, int line, boolean isNative) {
        String simple = type.substring(type.lastIndexOf('.') + 1);
        String file = simple.substring(0, (simple + '$').indexOf('$', 1)) + ".java";
        String name = method.replace("$nativescope$", "");
        return isNative ? new Frame(type, name, null, NATIVE) : new Frame(type, name, file, Math.max(0, line));
    }

    public boolean isJdk() {
        return type.startsWith("java.")
                || type.startsWith("javax.")
                || type.startsWith("jdk.")
                || type.startsWith("sun.")
                || type.startsWith("com.sun.");
    }

    public String packageName() {
        return type.substring(0, Math.max(0, type.lastIndexOf('.')));
    }

    /** The class without its package, and the method. */
    public String function() {
        return type.substring(type.lastIndexOf('.') + 1) + '.' + method;
    }

    @Override
    public String toString() {
        String place = line == NATIVE ? "Native Method" : file == null ? "Unknown Source" : file;
        return type + '.' + method + '(' + place + (line > 0 && file != null ? ":" + line : "") + ')';
    }
}
