package io.nativescope.terms;

import java.util.List;
import java.util.StringJoiner;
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

    /** The prefix of a native method that the agent has wrapped. */
    public static final String WRAPPED_NATIVE = "$nativescope$";

    private static final List<String> JDK_PACKAGES = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

    private static final Pattern JDKS_COM_SUN = Pattern.compile(
            "com\\.sun\\.(accessibility|beans|crypto|imageio|jarsigner|java|jdi|jmx|jndi|management|media|naming|net|nio"
                    + "|org|proxy|rmi|rowset|security|source|tools)\\.");
    private static final Pattern PLACE = Pattern.compile("(.*):(\\d{1,9})");

    /** Readers split a stack at line ends and a frame at its last parenthesis, so names must not add either. */
    public static Frame of(StackTraceElement frame) {
        int line = frame.isNativeMethod() ? NATIVE : Math.max(0, frame.getLineNumber());
        String file = frame.getFileName() != null
                ? frame.getFileName().replace('(', '[').replace('\n', ' ')
                : line > 0 ? "Unknown Source" : null;
        return new Frame(
                frame.getClassName().replace('\n', ' '),
                frame.getMethodName().replace('\n', ' '),
                line == NATIVE ? null : file,
                line);
    }

    /** A stack as events carry it: one frame on each line, the innermost first. */
    public static String text(StackTraceElement[] stack) {
        StringJoiner lines = new StringJoiner("\n");
        for (StackTraceElement frame : stack) {
            lines.add(of(frame).toString());
        }
        return lines.toString();
    }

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
        String name = method.replace(WRAPPED_NATIVE, "");
        return isNative ? new Frame(type, name, null, NATIVE) : new Frame(type, name, file, Math.max(0, line));
    }

    public boolean isJdk() {
        return isInPlatformPackage()
                && (!type.startsWith("com.sun.") || JDKS_COM_SUN.matcher(type).lookingAt());
    }

    /** Whether the class is the JDK's, or a library's that shares its packages, as JNA does. No report blames those. */
    public boolean isInPlatformPackage() {
        for (String prefix : JDK_PACKAGES) {
            if (type.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** A package's name without the spaces, or the {@code .*} at its end, that people type. */
    public static String packageAsTyped(String text) {
        return text.strip().replaceFirst("[.*]+$", "");
    }

    /** Whether the class is one of these, or lies in one of these packages or under one. */
    public boolean isIn(List<String> packagesOrClasses) {
        for (String name : packagesOrClasses) {
            if (type.startsWith(name)
                    && (type.length() == name.length() || ".$".indexOf(type.charAt(name.length())) >= 0)) {
                return true;
            }
        }
        return false;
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
