package io.nativescope.analysis.stack;

import io.nativescope.terms.Frame;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads frames out of recordings. */
public final class Frames {
    private static final Pattern PLACE = Pattern.compile("(.*):(\\d{1,9})");

    /** The same frames come in thousands of stacks, and in many JVMs. */
    private static final Map<Frame, WeakReference<Frame>> SHARED = new WeakHashMap<>();

    private Frames() {}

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
            case "Native Method" -> new Frame(type, method, null, Frame.NATIVE);
            case "Unknown Source" -> new Frame(type, method, null, 0);
            default -> new Frame(type, method, place, 0);
        };
    }

    /** JFR records no file names, so the outermost class's name stands in. */
    public static Frame recorded(String type, String method, int line, boolean isNative) {
        String simple = type.substring(type.lastIndexOf('.') + 1);
        String file = simple.substring(0, (simple + '$').indexOf('$', 1)) + ".java";
        String name = method.replace(Frame.WRAPPED_NATIVE, "");
        return shared(
                isNative ? new Frame(type, name, null, Frame.NATIVE) : new Frame(type, name, file, Math.max(0, line)));
    }

    private static synchronized Frame shared(Frame frame) {
        Frame known = SHARED.computeIfAbsent(frame, WeakReference::new).get();
        return known != null ? known : frame;
    }
}
