package io.nativescope.holders;

import java.util.ArrayDeque;
import java.util.Deque;

/** Turns a path from the C library into the fields that a reader needs. It holds names, and never values. */
final class HolderPath {
    /** For an object that the JVM itself holds. */
    private static final String NAMELESS = "the JVM";

    private HolderPath() {}

    /**
     * Takes a step on each line, from the object to its root: a letter, a class's signature and a name. The letter is
     * {@code f} for a field, {@code s} for a static one, {@code v} for a method's variable and {@code n} for native code.
     * Returns them from the root on, as in {@code HandleSnapshotEvent.heldBy}.
     */
    static String of(String steps) {
        Deque<String> path = new ArrayDeque<>();
        for (String step : steps.split("\n")) {
            String name = step.isEmpty() || isInsideACollection(step) ? null : name(step);
            if (name != null && !name.equals(path.peekFirst())) {
                path.addFirst(name);
            }
            if (step.startsWith("s")) {
                break;
            }
        }
        return path.isEmpty() && !steps.isEmpty() ? NAMELESS : String.join("\n", path);
    }

    /** The nodes of a map or a list differ from entry to entry, and tell nothing. */
    private static boolean isInsideACollection(String step) {
        return step.matches("fLjava/util/[\\w/]+\\$\\w*(Node|Entry|TreeBin);.*");
    }

    private static String name(String step) {
        int end = step.indexOf(';');
        if (end < 0) {
            return step.equals("n") ? "a JNI reference" : null;
        }
        // A hidden class has a dot and a number after its name, which differ from run to run.
        String type = step.substring(2, end).replaceFirst("(\\$\\d+)?\\..*", "");
        String member = type.substring(type.lastIndexOf('/') + 1) + '.' + step.substring(end + 1);
        return step.startsWith("v") ? "a variable in " + member : member;
    }
}
