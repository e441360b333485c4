package io.nativescope.terms;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The application's classes, by the names that {@code OwnCodeEvent} describes. */
public final class OwnCode {
    private final Set<String> names = new HashSet<>();
    private final List<String> trees = new ArrayList<>();

    /** Takes names on lines of their own. */
    public void add(String lines) {
        for (String name : lines.split("\n")) {
            if (names.add(name) && name.endsWith(".**")) {
                trees.add(Frame.packageAsTyped(name));
            }
        }
    }

    public boolean contains(Frame frame) {
        String type = outermost(frame.type());
        return frame.isIn(trees)
                || !type.isEmpty() && names.contains(type)
                || names.contains(packageOf(type) + '*') && !names.contains('!' + type);
    }

    /** The top-level class around a nested class or a lambda. For Clojure's functions, that is their namespace. */
    public static String outermost(String type) {
        int dollar = type.indexOf('$', 1);
        return dollar < 0 ? type : type.substring(0, dollar);
    }

    /** With its last dot, or empty for the unnamed package. */
    public static String packageOf(String type) {
        return type.substring(0, type.lastIndexOf('.') + 1);
    }
}
