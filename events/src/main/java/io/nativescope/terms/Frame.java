package io.nativescope.terms;

import java.util.List;
import java.util.StringJoiner;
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

    private static final Pattern LIBRARY = Pattern.compile(".*\\.(so[.\\d]*|dll|dylib)|\\w+ librar(y|ies)");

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
            lines.add(of(frame).asInATrace());
        }
        return lines.toString();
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
        return isNativeCode() ? toString() : type.substring(type.lastIndexOf('.') + 1) + '.' + method;
    }

    /** Whether it stands for a native library's function, on a thread that has no Java frames. Its type is then the library. */
    public boolean isNativeCode() {
        return line == NATIVE && LIBRARY.matcher(type).matches();
    }

    /** As a stack trace prints it, and as events carry it. */
    public String asInATrace() {
        String place = line == NATIVE ? "Native Method" : file == null ? "Unknown Source" : file;
        return type + '.' + method + '(' + place + (line > 0 && file != null ? ":" + line : "") + ')';
    }

    @Override
    public String toString() {
        return isNativeCode() ? method + " (" + type + ')' : asInATrace();
    }
}
